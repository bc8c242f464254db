// RUN: dimopt-run %s | filecheck %s
// RUN: dimopt %s --decompose-attention | dimopt-run | filecheck %s
// The expected values are those of IREE 3.14 on llvm-cpu.

#q = affine_map<(m, n, k1, k2) -> (m, k1)>
#k = affine_map<(m, n, k1, k2) -> (k2, k1)>
#v = affine_map<(m, n, k1, k2) -> (k2, n)>
#none = affine_map<(m, n, k1, k2) -> ()>
#out = affine_map<(m, n, k1, k2) -> (m, n)>
!f8 = f8E4M3FNUZ

// The region sees the scores before they are scaled, and the weights are rounded to 8 bits.
// CHECK: PASS @eight_bits
func.func @eight_bits() {
  %q = arith.constant dense<[[1., 1., 1., 1.], [2., 0., -1., 1.]]> : tensor<2x4x!f8>
  %k = arith.constant dense<[[1., 1., 1., 1.], [-1., 0., 0., 0.], [2., 2., 0., -1.]]> : tensor<3x4x!f8>
  %v = arith.constant dense<[[1., 0.], [0., 1.], [4., -4.]]> : tensor<3x2x!f8>
  %scale = arith.constant 0.25 : f32
  %e = tensor.empty() : tensor<2x2xf32>
  %r = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #out]}
      ins(%q, %k, %v, %scale : tensor<2x4x!f8>, tensor<3x4x!f8>, tensor<3x2x!f8>, f32) outs(%e : tensor<2x2xf32>) {
  ^bb0(%x: f32):
    %y = math.tanh %x : f32
    iree_linalg_ext.yield %y : f32
  } -> tensor<2x2xf32>
  check.expect_almost_eq_const(%r, dense<[[1.89192, -1.27705], [1.91936, -1.29557]]> : tensor<2x2xf32>) : tensor<2x2xf32>
  return
}

// CHECK: PASS @use_exp2_has_no_effect
func.func @use_exp2_has_no_effect() {
  %q = arith.constant dense<[[1., 1., 1., 1.], [2., 0., -1., 1.]]> : tensor<2x4xf32>
  %k = arith.constant dense<[[1., 1., 1., 1.], [-1., 0., 0., 0.], [2., 2., 0., -1.]]> : tensor<3x4xf32>
  %v = arith.constant dense<[[1., 0.], [0., 1.], [4., -4.]]> : tensor<3x2xf32>
  %scale = arith.constant 0.25 : f32
  %e = tensor.empty() : tensor<2x2xf32>
  %r = iree_linalg_ext.attention {decomposition_config = {use_exp2 = false}, indexing_maps = [#q, #k, #v, #none, #out]}
      ins(%q, %k, %v, %scale : tensor<2x4xf32>, tensor<3x4xf32>, tensor<3x2xf32>, f32) outs(%e : tensor<2x2xf32>) {
  ^bb0(%x: f32):
    %y = math.tanh %x : f32
    iree_linalg_ext.yield %y : f32
  } -> tensor<2x2xf32>
  check.expect_almost_eq_const(%r, dense<[[2.00805, -1.40396], [2.16066, -1.60296]]> : tensor<2x2xf32>) : tensor<2x2xf32>
  return
}
