// RUN: dimopt %s --split-input-file | filecheck %s
// RUN: dimopt %s --split-input-file --mlir-print-op-generic | dimopt --split-input-file | filecheck %s

// CHECK:      func.func @mlir19(%arg0: tensor<2x6x3xf32>, %arg1: tensor<2x2x9xf32>, %arg2: index) {
// CHECK-NEXT:   %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [%arg2] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<2x2x9xf32>) -> tensor<2x2x9xf32>
// CHECK-NEXT:   return
func.func @mlir19(%arg0: tensor<2x6x3xf32>, %arg1: tensor<2x2x9xf32>, %arg2: index) {
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [%arg2] * [1] k_offset = [0] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<2x2x9xf32>) -> tensor<2x2x9xf32>
  return
}

// -----

// CHECK:      func.func @mlir22(%arg0: tensor<2x6x3xf32>, %arg1: tensor<9x2x2xf32>, %arg2: index) {
// CHECK-NEXT:   %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [%arg2] m_offset = [0] * [1] k_offset = [%arg2] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [1, 0] output_perm = [2, 0, 1] ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<9x2x2xf32>) -> tensor<9x2x2xf32>
// CHECK-NEXT:   return
func.func @mlir22(%arg0: tensor<2x6x3xf32>, %arg1: tensor<9x2x2xf32>, %arg2: index) {
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [%arg2] m_offset = [0] * [1] k_offset = [%arg2] * [1] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [1, 0] output_perm = [2, 0, 1] ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<9x2x2xf32>) -> tensor<9x2x2xf32>
  return
}

// -----

// CHECK:      func.func @mlir24(%arg0: tensor<2x6x3xf32>, %arg1: tensor<2x8x9xf32>, %arg2: index, %arg3: f32) {
// CHECK-NEXT:   %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, %arg2, 0] output_sizes = {{\[\[}}2], [%arg2], [3, 3]] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2] input_pad_low = [0, 1, 0] input_pad_high = [0, %arg2, 0] output_pad_low = [0, 0, 0] output_pad_high = [0, 2, 0] pad_value(%arg3 : f32) ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<2x8x9xf32>) -> tensor<2x8x9xf32>
// CHECK-NEXT:   return
func.func @mlir24(%arg0: tensor<2x6x3xf32>, %arg1: tensor<2x8x9xf32>, %arg2: index, %arg3: f32) {
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, %arg2, 0] output_sizes = [[2], [%arg2], [3, 3]] batch_pos = [0] m_pos = [1] k_pos = [2] input_k_perm = [0, 1] output_perm = [0, 1, 2] input_pad_low = [0, 1, 0] input_pad_high = [0, %arg2, 0] output_pad_low = [0, 0, 0] output_pad_high = [0, 2, 0] pad_value(%arg3 : f32) ins(%arg0 : tensor<2x6x3xf32>) outs(%arg1 : tensor<2x8x9xf32>) -> tensor<2x8x9xf32>
  return
}
