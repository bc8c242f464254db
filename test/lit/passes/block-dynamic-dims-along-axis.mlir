// RUN: dimopt %s --block-dynamic-dims --check-each -o %t && filecheck %s < %t
// RUN: dimopt %t --block-dynamic-dims | diff - %t
// RUN: dimopt %s --block-dynamic-dims=reductions=false | filecheck %s --check-prefix=WHOLE

!m = tensor<?x?xf32>

// A softmax names one axis, so it is spelled out to reduce over two.
// CHECK-LABEL: func.func @softmax
// CHECK:       linalg.generic {{.*}} ["parallel", "parallel", "reduction", "reduction"]} ins({{.*}} : tensor<?x2x?x3xf32>) outs({{.*}} : tensor<?x2xf32>)
// CHECK:         arith.maxnumf
// CHECK:         math.exp
// CHECK:         arith.addf
// CHECK:         arith.divf
// WHOLE:       linalg.softmax dimension(2) ins({{.*}} : tensor<?x2x?xf32>)
func.func @softmax(%x: !m, %m: index, %n: index) -> !m {
  %rows = util.assume.int %m<umax = 8, udiv = 2> : index
  %columns = util.assume.int %n<umax = 12, udiv = 3> : index
  %empty = tensor.empty(%rows, %columns) : !m
  %r = linalg.softmax dimension(1) ins(%x : !m) outs(%empty : !m) -> !m
  return %r : !m
}

// CHECK-LABEL: func.func @softmax_of_halves
// CHECK:       linalg.generic {{.*}} ins({{.*}} : tensor<?x4xf16>) outs({{.*}} : tensor<f16>)
func.func @softmax_of_halves(%x: tensor<?xf16>, %n: index) -> tensor<?xf16> {
  %size = util.assume.int %n<umax = 32, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<?xf16>
  %r = linalg.softmax dimension(0) ins(%x : tensor<?xf16>) outs(%empty : tensor<?xf16>) -> tensor<?xf16>
  return %r : tensor<?xf16>
}

// CHECK-LABEL: func.func @in_order
// CHECK:       iree_linalg_ext.scan dimension(2) {{.*}} tensor<?x2x?xf32>, tensor<?x2xf32>)
// CHECK:       iree_linalg_ext.sort dimension(2) {{.*}} tensor<?x2x?xf32>)
// CHECK:       iree_linalg_ext.arg_compare dimension(2) {{.*}} tensor<?x2xf32>, tensor<?x2xi32>)
func.func @in_order(%x: !m, %m: index, %n: index, %base: index) -> (!m, tensor<?xi32>) {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0 : i32
  %rows = util.assume.int %m<umax = 8, udiv = 2> : index
  %columns = util.assume.int %n<umin = 3, umax = 12, udiv = 3> : index
  %empty = tensor.empty(%rows, %columns) : !m
  %zeros = tensor.splat %zero[%rows] : tensor<?xf32>
  %firsts = tensor.splat %first[%rows] : tensor<?xi32>
  %sums:2 = iree_linalg_ext.scan dimension(1) inclusive(true)
      ins(%x : !m) outs(%empty, %zeros : !m, tensor<?xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    iree_linalg_ext.yield %sum : f32
  } -> !m, tensor<?xf32>
  %sorted = iree_linalg_ext.sort dimension(1) outs(%sums#0 : !m) {
  ^bb0(%a: f32, %b: f32):
    %is_less = arith.cmpf olt, %a, %b : f32
    iree_linalg_ext.yield %is_less : i1
  } -> !m
  %best:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : !m)
      outs(%zeros, %firsts : tensor<?xf32>, tensor<?xi32>) index_base(%base : index) {
  ^bb0(%a: f32, %b: f32):
    %is_more = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %is_more : i1
  } -> tensor<?xf32>, tensor<?xi32>
  return %sorted, %best#1 : !m, tensor<?xi32>
}
