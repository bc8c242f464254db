// RUN: dimopt-run %s | filecheck %s

// Of equal values the earlier wins, and what the outputs held competes too.
// CHECK: PASS @topk
func.func @topk() {
  %values = arith.constant dense<[[1, 7, 3, 7, 5], [2, 0, 1, 0, 3]]> : tensor<2x5xi32>
  %held = arith.constant dense<[[0, 0, 0], [9, 0, 0]]> : tensor<2x3xi32>
  %places = arith.constant dense<-1> : tensor<2x3xi32>
  %best, %at = iree_linalg_ext.topk dimension(1) ins(%values : tensor<2x5xi32>)
      outs(%held, %places : tensor<2x3xi32>, tensor<2x3xi32>) {
  ^bb0(%a: i32, %b: i32):
    %is_better = arith.cmpi sgt, %a, %b : i32
    iree_linalg_ext.yield %is_better : i1
  } -> tensor<2x3xi32>, tensor<2x3xi32>
  check.expect_eq_const(%best, dense<[[7, 7, 5], [9, 3, 2]]> : tensor<2x3xi32>) : tensor<2x3xi32>
  check.expect_eq_const(%at, dense<[[1, 3, 4], [-1, 4, 0]]> : tensor<2x3xi32>) : tensor<2x3xi32>
  return
}

// CHECK: PASS @im2col_with_strided_offsets
func.func @im2col_with_strided_offsets() {
  %image = arith.constant dense<[[0, 1], [10, 11], [20, 21], [30, 31], [40, 41], [50, 51]]> : tensor<6x2xi32>
  %blank = tensor.empty() : tensor<4x2xi32>
  %r = iree_linalg_ext.im2col strides = [2] dilations = [1] kernel_size = [2]
      m_offset = [1] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1]
      input_k_perm = [1, 0] output_perm = [1, 0]
      ins(%image : tensor<6x2xi32>) outs(%blank : tensor<4x2xi32>) -> tensor<4x2xi32>
  check.expect_eq_const(%r, dense<[[20, 40], [30, 50], [21, 41], [31, 51]]> : tensor<4x2xi32>) : tensor<4x2xi32>
  return
}

// CHECK: PASS @im2col_with_padding
func.func @im2col_with_padding() {
  %image = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %pad = arith.constant -1 : i32
  %blank = tensor.empty() : tensor<4x2xi32>
  %r = iree_linalg_ext.im2col strides = [1] dilations = [2] kernel_size = [2]
      offsets = [0, 0] output_sizes = [[3], [2]] batch_pos = [] m_pos = [0] k_pos = []
      input_k_perm = [0] output_perm = [0, 1] input_pad_low = [1] input_pad_high = [1]
      output_pad_low = [0, 0] output_pad_high = [1, 0] pad_value(%pad : i32)
      ins(%image : tensor<3xi32>) outs(%blank : tensor<4x2xi32>) -> tensor<4x2xi32>
  check.expect_eq_const(%r, dense<[[-1, 2], [1, 3], [2, -1], [-1, -1]]> : tensor<4x2xi32>) : tensor<4x2xi32>
  return
}
