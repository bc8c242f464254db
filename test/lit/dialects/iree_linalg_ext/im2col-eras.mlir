// RUN: dimopt %s --syntax=mlir22 | filecheck %s --check-prefix=NEW
// RUN: dimopt %s --syntax=mlir22 | dimopt --syntax=mlir19 | filecheck %s --check-prefix=OLD
// RUN: not dimopt %s --syntax=mlir24 2>&1 | filecheck %s --check-prefix=REFUSED

// NEW: k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1] ins
// OLD: k_pos = [1] ins
// REFUSED: cannot be written in mlir24, which says its offsets in another way
func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3]
      m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}
