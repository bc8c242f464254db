// RUN: dimopt %s --split-input-file --pad-dynamic-dims=multiple=4 --canonicalize --mlir-print-local-scope | filecheck %s

// test_padding.py runs each of these programs at many sizes with a hostile tail, and takes each
// repair out again to see that the checker notices.

// Parallel loops need no repair: one pad where the tensor enters, and one slice where it leaves.
// CHECK-LABEL: @parallel
// CHECK:       %[[SIZE:.+]] = affine.apply affine_map<()[s0] -> ((s0 ceildiv 4) * 4)>()[%dim]
// CHECK:       tensor.pad %arg0
// CHECK-NOT:   {{tensor.pad|arith.select|tensor.extract_slice}}
// CHECK:       math.exp
// CHECK:       tensor.empty(%[[SIZE]])
// CHECK:       linalg.transpose
// CHECK-NEXT:  tensor.extract_slice %transposed[0, 0] [3, %dim]
// CHECK-NEXT:  return
func.func @parallel(%x: tensor<?x3xf32>) -> tensor<3x?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x3xf32>
  %y = math.exp %x : tensor<?x3xf32>
  %e = tensor.empty(%n) : tensor<3x?xf32>
  %t = linalg.transpose ins(%y : tensor<?x3xf32>) outs(%e : tensor<3x?xf32>) permutation = [1, 0]
  return %t : tensor<3x?xf32>
}

// -----

// A contraction stays one. Its first input is computed, so its tail is zeroed; the second was
// padded with zeros already. The sum may start from -0.0, so the products in the tail are -0.0.
// CHECK-LABEL: @contraction
// CHECK:       %[[NEGATIVE:.+]] = arith.constant -0.0
// CHECK:       arith.select %{{.+}}, %in, %[[NEGATIVE]]
// CHECK-NOT:   arith.select
// CHECK:       linalg.matmul
func.func @contraction(%a: tensor<2x?xf32>, %b: tensor<?x3xf32>, %c: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %e = math.exp %a : tensor<2x?xf32>
  %r = linalg.matmul ins(%e, %b : tensor<2x?xf32>, tensor<?x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// -----

// A maximum sees -inf in the tail, not 0.
// CHECK-LABEL: @maximum
// CHECK:       %[[LOWEST:.+]] = arith.constant 0xFF800000
// CHECK:       %[[TERM:.+]] = arith.select %{{.+}}, %in, %[[LOWEST]]
// CHECK-NEXT:  arith.maximumf {{.*}}%[[TERM]]
func.func @maximum(%x: tensor<?xf32>, %start: tensor<f32>) -> tensor<f32> {
  %r = linalg.reduce { arith.maximumf } ins(%x : tensor<?xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// -----

// A size that is used as data stays the real one.
// CHECK-LABEL: @mean
// CHECK:       %dim = tensor.dim %arg0
// CHECK:       arith.index_cast %dim
func.func @mean(%x: tensor<?xf32>, %start: tensor<f32>) -> f32 {
  %c0 = arith.constant 0 : index
  %y = arith.addf %x, %x : tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%y : tensor<?xf32>) outs(%start : tensor<f32>) dimensions = [0]
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %i = arith.index_cast %n : index to i64
  %f = arith.sitofp %i : i64 to f32
  %total = tensor.extract %sum[] : tensor<f32>
  %r = arith.divf %total, %f : f32
  return %r : f32
}

// -----

// An argmax has no neutral element, so each accumulator is kept.
// CHECK-LABEL: @argmax
// CHECK:       %[[REAL:.+]] = arith.cmpi ult, %{{.+}}, %dim
// CHECK:       arith.select %[[REAL]], %{{.+}}, %out
// CHECK:       arith.select %[[REAL]], %{{.+}}, %out_
func.func @argmax(%x: tensor<?xi32>, %best: tensor<i32>, %at: tensor<index>) -> (tensor<i32>, tensor<index>) {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<?xi32>) outs(%best, %at : tensor<i32>, tensor<index>) {
  ^bb0(%a: i32, %m: i32, %p: index):
    %i = linalg.index 0 : index
    %more = arith.cmpi sgt, %a, %m : i32
    %m2 = arith.maxsi %a, %m : i32
    %p2 = arith.select %more, %i, %p : index
    linalg.yield %m2, %p2 : i32, index
  } -> (tensor<i32>, tensor<index>)
  return %r#0, %r#1 : tensor<i32>, tensor<index>
}

// -----

// With its index unused, it is a plain maximum.
// CHECK-LABEL: @unused_argmax
// CHECK:       outs(%arg1 : tensor<i32>)
// CHECK:       %[[TERM:.+]] = arith.select %{{.+}}, %in, %c-2147483648_i32
// CHECK-NEXT:  arith.maxsi %[[TERM]], %out
func.func @unused_argmax(%x: tensor<?xi32>, %best: tensor<i32>, %at: tensor<index>) -> tensor<i32> {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<?xi32>) outs(%best, %at : tensor<i32>, tensor<index>) {
  ^bb0(%a: i32, %m: i32, %p: index):
    %i = linalg.index 0 : index
    %more = arith.cmpi sgt, %a, %m : i32
    %m2 = arith.maxsi %a, %m : i32
    %p2 = arith.select %more, %i, %p : index
    linalg.yield %m2, %p2 : i32, index
  } -> (tensor<i32>, tensor<index>)
  return %r#0 : tensor<i32>
}

// -----

// CHECK-LABEL: @softmax
// CHECK:       %[[LOWEST:.+]] = arith.constant 0xFF800000
// CHECK:       arith.select %{{.+}}, %in, %[[LOWEST]]
// CHECK:       linalg.softmax dimension(1)
func.func @softmax(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x?xf32>) outs(%x : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

// -----

// Attention gains a mask over its keys.
// CHECK-LABEL: @attention
// CHECK:       iree_linalg_ext.attention {{.*}}(d0, d1, d2, d3) -> (d3)>{{.*}} f32, tensor<?xi1>) outs
func.func @attention(%q: tensor<?x2xf32>, %k: tensor<?x2xf32>, %v: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %scale = arith.constant 0.5 : f32
  %n = tensor.dim %q, %c0 : tensor<?x2xf32>
  %e = tensor.empty(%n) : tensor<?x3xf32>
  %r = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, d, h, n) -> (m, h)>, affine_map<(m, d, h, n) -> (n, h)>,
      affine_map<(m, d, h, n) -> (n, d)>, affine_map<(m, d, h, n) -> ()>, affine_map<(m, d, h, n) -> (m, d)>]}
      ins(%q, %k, %v, %scale : tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x3xf32>, f32) outs(%e : tensor<?x3xf32>) {
  ^bb0(%s: f32):
    iree_linalg_ext.yield %s : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// -----

// A mask that is there already is extended. This region makes NaN of the tail's scores, which are 0.
// CHECK-LABEL: @masked_attention
// CHECK:       iree_linalg_ext.attention {{.*}} f32, tensor<2x?xf32>) outs
// CHECK:       iree_linalg_ext.index 3
// CHECK:       arith.divf
// CHECK-NEXT:  arith.select
func.func @masked_attention(%q: tensor<2x2xf32>, %k: tensor<?x2xf32>, %v: tensor<?x3xf32>, %mask: tensor<2x?xf32>) -> tensor<2x3xf32> {
  %scale = arith.constant 0.5 : f32
  %e = tensor.empty() : tensor<2x3xf32>
  %r = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, d, h, n) -> (m, h)>, affine_map<(m, d, h, n) -> (n, h)>,
      affine_map<(m, d, h, n) -> (n, d)>, affine_map<(m, d, h, n) -> ()>, affine_map<(m, d, h, n) -> (m, n)>, affine_map<(m, d, h, n) -> (m, d)>]}
      ins(%q, %k, %v, %scale, %mask : tensor<2x2xf32>, tensor<?x2xf32>, tensor<?x3xf32>, f32, tensor<2x?xf32>) outs(%e : tensor<2x3xf32>) {
  ^bb0(%s: f32):
    %size = math.absf %s : f32
    %sign = arith.divf %s, %size : f32
    iree_linalg_ext.yield %sign : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// -----

// A scan reaches the tail last.
// CHECK-LABEL: @scan
// CHECK:       iree_linalg_ext.scan {{.*}} ins(%padded
func.func @scan(%x: tensor<?xi32>, %start: tensor<i32>) -> tensor<?xi32> {
  %r:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%x : tensor<?xi32>) outs(%x, %start : tensor<?xi32>, tensor<i32>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    iree_linalg_ext.yield %s : i32
  } -> tensor<?xi32>, tensor<i32>
  return %r#0 : tensor<?xi32>
}

// -----

// In the tail, a gather past a position table reads its first entry, and the assertion passes.
// CHECK-LABEL: @positions
// CHECK:       %[[REAL:.+]] = arith.cmpi ult, %{{.+}}, %dim
// CHECK:       cf.assert
// CHECK:       %[[INDEX:.+]] = arith.select %[[REAL]], %{{.+}}, %c0
// CHECK-NEXT:  tensor.extract %arg1[%[[INDEX]]]
func.func @positions(%x: tensor<?xf32>, %table: tensor<10xf32>) -> tensor<?xf32> {
  %c10 = arith.constant 10 : index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<?xf32>) {
  ^bb0(%a: f32):
    %i = linalg.index 0 : index
    %fits = arith.cmpi ult, %i, %c10 : index
    cf.assert %fits, "too long"
    %p = tensor.extract %table[%i] : tensor<10xf32>
    %s = arith.addf %a, %p : f32
    linalg.yield %s : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// A reversal and x[-1] count from the real end.
// CHECK-LABEL: @from_the_end
// CHECK-NOT:   tensor.extract_slice
// CHECK:       linalg.generic
func.func @from_the_end(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = arith.negf %x : tensor<?xf32>
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %last = arith.subi %n, %c1 : index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%y : tensor<?xf32>) {
  ^bb0(%a: f32):
    %i = linalg.index 0 : index
    %j = arith.subi %last, %i : index
    %v = tensor.extract %y[%j] : tensor<?xf32>
    linalg.yield %v : f32
  } -> tensor<?xf32>
  %end = tensor.extract_slice %y[%last] [1] [1] : tensor<?xf32> to tensor<1xf32>
  return %r, %end : tensor<?xf32>, tensor<1xf32>
}

// -----

// A divisor is 1 in the tail, for a whole tensor as in a body.
// CHECK-LABEL: @divisions
// CHECK:       arith.select %{{.+}}, %in, %c1_i32
// CHECK:       arith.divui {{.*}} : tensor<?xi32>
// CHECK:       %[[DIVISOR:.+]] = arith.select %{{.+}}, %{{.+}}, %c1_i32
// CHECK-NEXT:  arith.remui %{{.+}}, %[[DIVISOR]]
func.func @divisions(%x: tensor<?xi32>, %y: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %q = arith.divui %x, %y : tensor<?xi32>
  %r = linalg.map { arith.remui } ins(%x, %y : tensor<?xi32>, tensor<?xi32>) outs(%x : tensor<?xi32>)
  return %q, %r : tensor<?xi32>, tensor<?xi32>
}

// -----

// Batch times sequence has a tail after each row. It keeps that layout up to the expansion, and a
// position along it is counted without the tails.
// CHECK-LABEL: @collapsed
// CHECK:       tensor.pad
// CHECK-NOT:   {{tensor.pad|tensor.extract_slice}}
// CHECK:       arith.remui
// CHECK:       tensor.expand_shape
// CHECK-NEXT:  tensor.extract_slice
func.func @collapsed(%x: tensor<?x?xindex>) -> tensor<?x?xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xindex>
  %columns = tensor.dim %x, %c1 : tensor<?x?xindex>
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xindex> into tensor<?xindex>
  %counted = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%flat : tensor<?xindex>) {
  ^bb0(%a: index):
    %i = linalg.index 0 : index
    %s = arith.addi %a, %i : index
    linalg.yield %s : index
  } -> tensor<?xindex>
  %shape = tensor.from_elements %rows, %columns : tensor<2xindex>
  %r = tensor.reshape %counted(%shape) : (tensor<?xindex>, tensor<2xindex>) -> tensor<?x?xindex>
  return %r : tensor<?x?xindex>
}

// -----

// A sum over such an axis leaves out each of its tails, and a result of that shape is compacted.
// CHECK-LABEL: @collapsed_sum
// CHECK:       arith.andi
// CHECK:       tensor.extract_slice
// CHECK-NEXT:  tensor.collapse_shape
func.func @collapsed_sum(%x: tensor<?x2x?xi32>, %start: tensor<i32>) -> (tensor<i32>, tensor<?xi32>) {
  %flat = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x2x?xi32> into tensor<?xi32>
  %y = arith.muli %flat, %flat : tensor<?xi32>
  %r = linalg.reduce { arith.addi } ins(%y : tensor<?xi32>) outs(%start : tensor<i32>) dimensions = [0]
  return %r, %y : tensor<i32>, tensor<?xi32>
}

// -----

// The high border of a convolution begins at the real size.
// CHECK-LABEL: @window
// CHECK:       arith.select
// CHECK:       tensor.pad %{{.+}} low[1] high[1]
// CHECK-NOT:   tensor.extract_slice
// CHECK:       linalg.conv_1d
func.func @window(%x: tensor<?xf32>, %w: tensor<3xf32>) -> tensor<?xf32> {
  %one = arith.constant 1.0 : f32
  %bordered = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.conv_1d ins(%bordered, %w : tensor<?xf32>, tensor<3xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// The output is a dim of its own here, so the input is lengthened if the last window needs that.
// CHECK-LABEL: @strided_window
// CHECK:       affine.max
// CHECK:       linalg.generic
func.func @strided_window(%x: tensor<?xi32>, %start: tensor<?xi32>) -> tensor<?xi32> {
  %taps = tensor.empty() : tensor<2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i * 2 + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x, %taps : tensor<?xi32>, tensor<2xi32>) outs(%start : tensor<?xi32>) {
  ^bb0(%a: i32, %unused: i32, %m: i32):
    %s = arith.maxsi %a, %m : i32
    linalg.yield %s : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// A new entry of a cache goes at the real size.
// CHECK-LABEL: @concat
// CHECK:       tensor.insert_slice %arg1 into %{{.+}}[%dim, 0] [1, 2]
func.func @concat(%cache: tensor<?x2xf32>, %new: tensor<1x2xf32>) -> tensor<?x2xf32> {
  %all = tensor.concat dim(0) %cache, %new : (tensor<?x2xf32>, tensor<1x2xf32>) -> tensor<?x2xf32>
  %r = arith.mulf %all, %all : tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// -----

// x[1:] and a write up to the end both stay inside the padded tensor.
// CHECK-LABEL: @slices
// CHECK-COUNT-1: tensor.pad
// CHECK-NOT:   tensor.pad
// CHECK:       tensor.insert_slice
func.func @slices(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = arith.negf %x : tensor<?xf32>
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %m = arith.subi %n, %c1 : index
  %rest = tensor.extract_slice %y[1] [%m] [1] : tensor<?xf32> to tensor<?xf32>
  %squares = arith.mulf %rest, %rest : tensor<?xf32>
  %r = tensor.insert_slice %squares into %y[1] [%m] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// The shapes rest on this assertion, so it is checked before any padded op can go out of bounds.
// CHECK-LABEL: @asserted
// CHECK:       cf.assert %{{.+}}, "argument 1 axis 0 must have the size s0"
// CHECK:       tensor.pad
func.func @asserted(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %a = arith.negf %x : tensor<?xf32>
  %b = arith.negf %y : tensor<?xf32>
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %m = tensor.dim %b, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %n, %m : index
  cf.assert %same, "lengths differ"
  return %a, %b : tensor<?xf32>, tensor<?xf32>
}
