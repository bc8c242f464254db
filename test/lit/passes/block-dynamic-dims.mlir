// RUN: dimopt %s --block-dynamic-dims --check-each -o %t && filecheck %s < %t
// A second run changes nothing.
// RUN: dimopt %t --block-dynamic-dims | diff - %t

#both = affine_map<(i, j) -> (i, j)>

// The factor need not be a power of two, and it survives a multiplication.
// CHECK-LABEL: func.func @two_dozen
// CHECK:       %[[FILL:.+]] = linalg.fill {{.*}} -> tensor<?x24xf32>
// CHECK:       tensor.collapse_shape %[[FILL]]
func.func @two_dozen(%n: index, %x: f32) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  %dozens = util.assume.int %n<umin = 0, umax = 120, udiv = 12> : index
  %size = arith.muli %dozens, %c2 : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %filled : tensor<?xf32>
}

// Two facts about one loop combine, and a named op that fixes its rank becomes a generic.
// CHECK-LABEL: func.func @four_and_six
// CHECK:       linalg.generic {{.*}} ins({{.*}} : tensor<2x?x12xf32>, tensor<?x12x3xf32>)
func.func @four_and_six(%a: tensor<2x?xf32>, %b: tensor<?x3xf32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %left = tensor.dim %a, %c1 : tensor<2x?xf32>
  %right = tensor.dim %b, %c0 : tensor<?x3xf32>
  %k:2 = util.assume.int %left<udiv = 4>, %right<udiv = 6> : index, index
  %used = util.optimization_barrier %k#0 : index
  %r = linalg.matmul ins(%a, %b : tensor<2x?xf32>, tensor<?x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @named_ops_stay_named
// CHECK:       linalg.transpose {{.*}} outs({{.*}} : tensor<3x?x4xf32>) permutation = [2, 0, 1]
// CHECK-NOT:   _shape
// CHECK:       linalg.softmax dimension(0) {{.*}} -> tensor<3x?x4xf32>
// CHECK:       linalg.reduce {{.*}} dimensions = [1, 2]
func.func @named_ops_stay_named(%a: tensor<?x3xf32>, %n: index, %sums: tensor<3xf32>) -> tensor<3xf32> {
  %size = util.assume.int %n<umin = 4, umax = 64, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<3x?xf32>
  %t = linalg.transpose ins(%a : tensor<?x3xf32>) outs(%empty : tensor<3x?xf32>) permutation = [1, 0]
  %s = linalg.softmax dimension(0) ins(%t : tensor<3x?xf32>) outs(%empty : tensor<3x?xf32>) -> tensor<3x?xf32>
  %r = linalg.reduce { arith.addf } ins(%s : tensor<3x?xf32>) outs(%sums : tensor<3xf32>) dimensions = [1]
  return %r : tensor<3xf32>
}

// CHECK-LABEL: func.func @counters
// CHECK:       %[[OUTER:.+]] = linalg.index 0
// CHECK-NEXT:  %[[INNER:.+]] = linalg.index 1
// CHECK-NEXT:  %[[START:.+]] = arith.muli %[[OUTER]], %c8
// CHECK-NEXT:  arith.addi %[[START]], %[[INNER]]
// CHECK-NEXT:  linalg.index 2
func.func @counters(%n: index) -> tensor<?x3xindex> {
  %size = util.assume.int %n<umax = 64, udiv = 8> : index
  %empty = tensor.empty(%size) : tensor<?x3xindex>
  %r = linalg.generic {indexing_maps = [#both], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<?x3xindex>) {
  ^bb0(%out: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %d = arith.subi %i, %j : index
    linalg.yield %d : index
  } -> tensor<?x3xindex>
  return %r : tensor<?x3xindex>
}

// Slices, pads, concats and unit reshapes carry the blocked tensor along.
// CHECK-LABEL: func.func @carriers
// CHECK:       linalg.negf {{.*}} -> tensor<?x4x6xf32>
// CHECK:       tensor.extract_slice {{.*}} to tensor<?x4x2xf32>
// CHECK:       tensor.pad
// CHECK:       tensor<?x4x2xf32> to tensor<?x4x3xf32>
// CHECK:       tensor.concat dim(2)
// CHECK:       tensor.insert_slice {{.*}} tensor<?x4x2xf32> into tensor<?x4x9xf32>
// CHECK:       tensor.expand_shape {{.*}} into tensor<1x?x4x1x9xf32>
// CHECK-NOT:   _shape
// CHECK:       linalg.abs {{.*}} -> tensor<1x?x4x1x9xf32>
func.func @carriers(%a: tensor<?x6xf32>, %n: index, %x: f32) -> tensor<1x?x1x9xf32> {
  %size = util.assume.int %n<umin = 4, umax = 64, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<?x6xf32>
  %neg = linalg.negf ins(%a : tensor<?x6xf32>) outs(%empty : tensor<?x6xf32>) -> tensor<?x6xf32>
  %part = tensor.extract_slice %neg[0, 1] [%size, 2] [1, 2] : tensor<?x6xf32> to tensor<?x2xf32>
  %padded = tensor.pad %part low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x2xf32> to tensor<?x3xf32>
  %joined = tensor.concat dim(1) %neg, %padded : (tensor<?x6xf32>, tensor<?x3xf32>) -> tensor<?x9xf32>
  %patched = tensor.insert_slice %part into %joined[0, 0] [%size, 2] [1, 1] : tensor<?x2xf32> into tensor<?x9xf32>
  %lifted = tensor.expand_shape %patched [[0, 1, 2], [3]] output_shape [1, %size, 1, 9] : tensor<?x9xf32> into tensor<1x?x1x9xf32>
  %r = linalg.abs ins(%lifted : tensor<1x?x1x9xf32>) outs(%lifted : tensor<1x?x1x9xf32>) -> tensor<1x?x1x9xf32>
  return %r : tensor<1x?x1x9xf32>
}

// A slice that starts inside a block is a true boundary.
// CHECK-LABEL: func.func @misaligned_slice
// CHECK:       tensor.collapse_shape
// CHECK-NEXT:  tensor.extract_slice %{{.*}}[3]
// CHECK:       tensor.expand_shape
func.func @misaligned_slice(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %size = util.assume.int %n<umin = 8, umax = 64, udiv = 4> : index
  %less = arith.subi %size, %c4 : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %neg = linalg.negf ins(%a : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %part = tensor.extract_slice %neg[3] [%less] [1] : tensor<?xf32> to tensor<?xf32>
  %r = linalg.abs ins(%part : tensor<?xf32>) outs(%part : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @carried_by_loops
// CHECK:       scf.for {{.*}} -> (tensor<?x4xf32>)
// CHECK-NOT:   _shape
// CHECK:       scf.if {{.*}} -> (tensor<?x4xf32>)
// CHECK-NOT:   _shape
// CHECK:       scf.while {{.*}} -> (tensor<?x4xf32>, i1)
// CHECK-NOT:   _shape
// CHECK:       scf.yield
// CHECK:       tensor.collapse_shape
func.func @carried_by_loops(%n: index, %x: f32, %flag: i1) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %false = arith.constant false
  %size = util.assume.int %n<umax = 64, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %start = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %summed = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %start) -> tensor<?xf32> {
    %next = scf.if %flag -> tensor<?xf32> {
      %added = linalg.add ins(%sum, %start : tensor<?xf32>, tensor<?xf32>) outs(%sum : tensor<?xf32>) -> tensor<?xf32>
      scf.yield %added : tensor<?xf32>
    } else {
      scf.yield %sum : tensor<?xf32>
    }
    scf.yield %next : tensor<?xf32>
  }
  %r:2 = scf.while (%t = %summed, %again = %flag) : (tensor<?xf32>, i1) -> (tensor<?xf32>, i1) {
    scf.condition(%again) %t, %again : tensor<?xf32>, i1
  } do {
  ^bb0(%t: tensor<?xf32>, %again: i1):
    %neg = linalg.negf ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %neg, %false : tensor<?xf32>, i1
  }
  return %r#0 : tensor<?xf32>
}

// What an op in a branch needs of a size does not hold outside the branch.
// CHECK-LABEL: func.func @known_only_in_a_branch
// CHECK:       linalg.negf {{.*}} -> tensor<?xf32>
// CHECK:       scf.if {{.*}} -> (tensor<?xf32>)
// CHECK:       linalg.abs {{.*}} -> tensor<?x4xf32>
func.func @known_only_in_a_branch(%a: tensor<?xf32>, %n: index, %flag: i1) -> tensor<?xf32> {
  %size = util.assume.int %n<umax = 64, udiv = 4> : index
  %neg = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %r = scf.if %flag -> tensor<?xf32> {
    %empty = tensor.empty(%size) : tensor<?xf32>
    %abs = linalg.abs ins(%neg : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %abs : tensor<?xf32>
  } else {
    scf.yield %neg : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// The batch is a plain index and the width is not.
// CHECK-LABEL: func.func @convolution
// CHECK:       linalg.generic {{.*}} outs({{.*}} : tensor<?x2x?x1xf32>)
func.func @convolution(%image: tensor<?x?x1xf32>, %filter: tensor<3x1x1xf32>, %n: index, %w: index) -> tensor<?x?x1xf32> {
  %zero = arith.constant 0.0 : f32
  %s:2 = util.assume.int %n<umax = 8, udiv = 2>, %w<umin = 4, umax = 8, udiv = 4> : index, index
  %empty = tensor.empty(%s#0, %s#1) : tensor<?x?x1xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  %r = linalg.conv_1d_nwc_wcf ins(%image, %filter : tensor<?x?x1xf32>, tensor<3x1x1xf32>) outs(%zeros : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  return %r : tensor<?x?x1xf32>
}

// CHECK-LABEL: func.func @attention
// CHECK:       iree_linalg_ext.attention {{.*}} : tensor<1x?x2x4xf32>, tensor<1x?x3x4xf32>, tensor<1x?x3x4xf32>, f32, tensor<1x?x2x?x3xf32>) outs({{.*}} : tensor<1x?x2x4xf32>)
func.func @attention(%q: tensor<1x?x4xf32>, %k: tensor<1x?x4xf32>, %mask: tensor<1x?x?xf32>) -> tensor<1x?x4xf32> {
  %c1 = arith.constant 1 : index
  %scale = arith.constant 0.5 : f32
  %queries = tensor.dim %q, %c1 : tensor<1x?x4xf32>
  %keys = tensor.dim %k, %c1 : tensor<1x?x4xf32>
  %s:2 = util.assume.int %queries<udiv = 2>, %keys<umin = 3, udiv = 3> : index, index
  %empty = tensor.empty(%s#0) : tensor<1x?x4xf32>
  %r = iree_linalg_ext.attention {indexing_maps = [
      affine_map<(b, m, n, d, s) -> (b, m, d)>, affine_map<(b, m, n, d, s) -> (b, s, d)>,
      affine_map<(b, m, n, d, s) -> (b, s, n)>, affine_map<(b, m, n, d, s) -> ()>,
      affine_map<(b, m, n, d, s) -> (b, m, s)>, affine_map<(b, m, n, d, s) -> (b, m, n)>]}
      ins(%q, %k, %k, %scale, %mask : tensor<1x?x4xf32>, tensor<1x?x4xf32>, tensor<1x?x4xf32>, f32, tensor<1x?x?xf32>)
      outs(%empty : tensor<1x?x4xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<1x?x4xf32>
  return %r : tensor<1x?x4xf32>
}

// CHECK-LABEL: func.func @buffers
// CHECK:       memref.expand_shape {{.*}} into memref<?x4xf32>
// CHECK:       iree_codegen.load_from_buffer {{.*}} -> tensor<?x4xf32>
// CHECK-NOT:   tensor.{{.*}}_shape
// CHECK:       iree_codegen.store_to_buffer {{.*}} into memref<?x4xf32>
// CHECK:       linalg.abs ins({{.*}} : memref<?x4xf32>)
func.func @buffers(%in: memref<?xf32>, %out: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %in, %c0 : memref<?xf32>
  %size = util.assume.int %n<udiv = 4> : index
  %used = util.optimization_barrier %size : index
  %t = iree_codegen.load_from_buffer %in : memref<?xf32> -> tensor<?xf32>
  %neg = linalg.negf ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  iree_codegen.store_to_buffer %neg, %out : tensor<?xf32> into memref<?xf32>
  linalg.abs ins(%out : memref<?xf32>) outs(%in : memref<?xf32>)
  return
}

// The user's barrier keeps its type, and a size read from a blocked tensor needs no reshape.
// CHECK-LABEL: func.func @barrier
// CHECK:       util.optimization_barrier %{{.*}} : tensor<?xf32>
// CHECK-NOT:   tensor.dim
func.func @barrier(%n: index, %x: f32) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %size = util.assume.int %n<umax = 64, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %kept = util.optimization_barrier %filled : tensor<?xf32>
  %dim = tensor.dim %filled, %c0 : tensor<?xf32>
  return %kept, %dim : tensor<?xf32>, index
}

// A divisor of 1, a size of 0, a product that may wrap and an encoding leave nothing to block.
// CHECK-LABEL: func.func @left_whole
// CHECK-NOT:   _shape
func.func @left_whole(%n: index, %m: i8, %x: f32) -> (tensor<?x?x?xf32>, tensor<?xf32, "tiled">) {
  %c3 = arith.constant 3 : i8
  %size = util.assume.int %n<umax = 8, udiv = 4> : index
  %wraps = arith.muli %m, %c3 : i8
  %wrapped = arith.index_castui %wraps : i8 to index
  %c4 = arith.constant 4 : index
  %zero = arith.remui %size, %c4 : index
  %free = arith.index_castui %m : i8 to index
  %one = util.assume.int %free<udiv = 1> : index
  %empty = tensor.empty(%one, %zero, %wrapped) : tensor<?x?x?xf32>
  %a = linalg.fill ins(%x : f32) outs(%empty : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %encoded = tensor.empty(%size) : tensor<?xf32, "tiled">
  %b = linalg.fill ins(%x : f32) outs(%encoded : tensor<?xf32, "tiled">) -> tensor<?xf32, "tiled">
  return %a, %b : tensor<?x?x?xf32>, tensor<?xf32, "tiled">
}
