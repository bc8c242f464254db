// RUN: dimopt %s --print-dim-facts | filecheck %s

// A fact about a dim is a fact about the tensor, and the operands of one loop share it.
// CHECK-LABEL: func.func @shared_loops
// CHECK-SAME:  ["argument 0 axis 0: a multiple of 48 in [48, 96]", "argument 0 axis 1: unknown", "argument 1 axis 0: unknown", "argument 2 axis 0: a multiple of 48 in [48, 96]"]
// CHECK:       linalg.matvec {dimopt.facts = ["axis 0: a multiple of 48 in [48, 96]"]
func.func @shared_loops(%a: tensor<?x?xf32>, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %r = linalg.matvec ins(%a, %x : tensor<?x?xf32>, tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  %rows = tensor.dim %a, %c0 : tensor<?x?xf32>
  %length = tensor.dim %r, %c0 : tensor<?xf32>
  %0:2 = util.assume.int %rows<umin = 1, udiv = 16>, %length<umax = 100, udiv = 24> : index, index
  %used = util.optimization_barrier %0#0 : index
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @rows_are_alternatives
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 12 in [0, 36]"
func.func @rows_are_alternatives(%x: index) -> tensor<?xf32> {
  %n = util.assume.int %x[<umin = 24, umax = 24>, <umin = 36, umax = 36>, <umin = 0, umax = 0>] : index
  %t = tensor.empty(%n) : tensor<?xf32>
  return %t : tensor<?xf32>
}

// As a signed number, an unsigned multiple of 3 need not be one. A size is both.
// CHECK-LABEL: func.func @no_upper_bound
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 3, at least 0"
func.func @no_upper_bound(%x: index) -> tensor<?xf32> {
  %n = util.assume.int %x<udiv = 3> : index
  %t = tensor.empty(%n) : tensor<?xf32>
  return %t : tensor<?xf32>
}

// CHECK-LABEL: func.func @forwards
// CHECK:       tensor.extract_slice{{.*}}"axis 0: a multiple of 12 in [12, 48]"
// CHECK:       tensor.collapse_shape{{.*}}"axis 0: a multiple of 48 in [48, 192]"
// CHECK:       tensor.concat{{.*}}"axis 0: a multiple of 96 in [96, 384]"
// CHECK:       tensor.pad
// CHECK:       "axis 0: 3 mod 96 in [99, 387]"
// CHECK:       math.exp{{.*}}"axis 0: 3 mod 96 in [99, 387]"
// CHECK:       linalg.pack{{.*}}"axis 0: 1 mod 12 in [13, 49]"
func.func @forwards(%t: tensor<2x?x4xf32>, %x: index, %out: tensor<?x8xf32>, %zero: f32) -> tensor<?x8xf32> {
  %n = util.assume.int %x<umin = 12, umax = 48, udiv = 12> : index
  %slice = tensor.extract_slice %t[1, 0, 0] [1, %n, 4] [1, 1, 1] : tensor<2x?x4xf32> to tensor<?x4xf32>
  %flat = tensor.collapse_shape %slice [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %twice = tensor.concat dim(0) %flat, %flat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %padded = tensor.pad %twice low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  %exp = math.exp %padded : tensor<?xf32>
  %packed = linalg.pack %exp padding_value(%zero : f32) inner_dims_pos = [0] inner_tiles = [8]
      into %out : tensor<?xf32> -> tensor<?x8xf32>
  return %packed : tensor<?x8xf32>
}

// CHECK-LABEL: func.func @backwards
// CHECK-SAME:  "argument 0 axis 0: 12 mod 16 in [12, 60]"
func.func @backwards(%t: tensor<?x4xf32>, %page: tensor<16xf32>) -> index {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %all = tensor.concat dim(0) %flat, %page : (tensor<?xf32>, tensor<16xf32>) -> tensor<?xf32>
  %size = tensor.dim %all, %c0 : tensor<?xf32>
  %n = util.assume.int %size<umax = 256, udiv = 64> : index
  return %n : index
}

// CHECK-LABEL: func.func @reshape
// CHECK:       tensor.reshape{{.*}}["axis 0: exactly 3", "axis 1: a multiple of 8 in [0, 32]"]
func.func @reshape(%x: index, %rest: index) -> tensor<?x?xf32> {
  %c3 = arith.constant 3 : index
  %n = util.assume.int %x<umax = 100, udiv = 8> : index
  %t = tensor.empty(%n) : tensor<?xf32>
  %shape = tensor.from_elements %c3, %rest : tensor<2xindex>
  %r = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// The padding is anything below 24, but the sum is a multiple.
// CHECK-LABEL: func.func @padded_to_a_multiple
// CHECK:       tensor.pad
// CHECK:       "axis 0: a multiple of 24, at least 0"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 16, at least 0"
func.func @padded_to_a_multiple(%t: tensor<?xf32>, %zero: f32) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %high = affine.apply affine_map<()[s0] -> (-s0 + (s0 ceildiv 24) * 24)>()[%n]
  %padded = tensor.pad %t low[0] high[%high] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  %rest = arith.remui %n, %c16 : index
  %gap = arith.subi %c16, %rest : index
  %extra = arith.remui %gap, %c16 : index
  %total = arith.addi %n, %extra : index
  %empty = tensor.empty(%total) : tensor<?xf32>
  return %padded, %empty : tensor<?xf32>, tensor<?xf32>
}

// f32 holds the small size exactly. Rounding the large one keeps only the power of two.
// CHECK-LABEL: func.func @through_floats
// CHECK:       tensor.empty{{.*}}["axis 0: a multiple of 12 in [0, 2040]", "axis 1: a multiple of 8 in [0, 134217728]"]
func.func @through_floats(%x: i64, %y: i64) -> tensor<?x?xf32> {
  %small, %large = util.assume.int %x<umax = 4096, udiv = 24>, %y<umax = 100000000, udiv = 24> : i64, i64
  %two = arith.constant 2.0 : f32
  %0 = arith.sitofp %small : i64 to f32
  %1 = arith.divf %0, %two : f32
  %2 = math.ceil %1 : f32
  %3 = arith.fptoui %2 : f32 to i64
  %rows = arith.index_cast %3 : i64 to index
  %4 = arith.sitofp %large : i64 to f32
  %5 = arith.fptosi %4 : f32 to i64
  %columns = arith.index_cast %5 : i64 to index
  %t = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  return %t : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @memrefs
// CHECK-SAME:  "argument 0 axis 0: a multiple of 8 in [0, 64]"
// CHECK:       iree_codegen.load_from_buffer{{.*}}"axis 0: a multiple of 8 in [0, 64]"
func.func @memrefs(%source: memref<?xf32>, %x: index) -> tensor<?xf32> {
  %n = util.assume.int %x<umax = 64, udiv = 8> : index
  %buffer = memref.alloc(%n) : memref<?xf32>
  memref.copy %source, %buffer : memref<?xf32> to memref<?xf32>
  %t = iree_codegen.load_from_buffer %source : memref<?xf32> -> tensor<?xf32>
  return %t : tensor<?xf32>
}

// CHECK-LABEL: util.func public @views_and_barriers
// CHECK:       hal.tensor.import{{.*}}"axis 0: a multiple of 4 in [0, 32]"
// CHECK:       util.optimization_barrier{{.*}}"axis 0: unknown"
util.func public @views_and_barriers(%view: !hal.buffer_view) -> tensor<?xf32> {
  %first = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %again = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %n = util.assume.int %again<umax = 32, udiv = 4> : index
  %used = util.optimization_barrier %n : index
  %t = hal.tensor.import %view : !hal.buffer_view -> tensor<?xf32>{%first}
  %hidden = util.optimization_barrier %t : tensor<?xf32>
  util.return %hidden : tensor<?xf32>
}
