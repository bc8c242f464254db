// RUN: dimopt %s --lower-to-upstream --check-each | filecheck %s

// CHECK-LABEL: @there_and_back
// CHECK:       tensor.pad %arg0 low[0, 0, 0] high[%{{.+}}, 0, 1]
// CHECK:       tensor.expand_shape {{.*}} into tensor<?x4x2x2x3xf32>
// CHECK:       linalg.transpose {{.*}} permutation = [3, 0, 2, 4, 1]
// CHECK:       linalg.transpose {{.*}} permutation = [1, 4, 2, 0, 3]
// CHECK:       tensor.collapse_shape
// CHECK:       tensor.extract_slice {{.*}} to tensor<?x2x5xf32>
func.func @there_and_back(%x: tensor<?x2x5xf32>, %filler: f32) -> (tensor<2x?x2x3x4xf32>, tensor<?x2x5xf32>) {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x2x5xf32>
  %tiles = affine.apply affine_map<()[n] -> (n ceildiv 4)>()[%rows]
  %empty = tensor.empty(%tiles) : tensor<2x?x2x3x4xf32>
  %packed = linalg.pack %x padding_value(%filler : f32) outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [3, 4]
      into %empty : tensor<?x2x5xf32> -> tensor<2x?x2x3x4xf32>
  %plain = linalg.unpack %packed outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [3, 4]
      into %x : tensor<2x?x2x3x4xf32> -> tensor<?x2x5xf32>
  return %packed, %plain : tensor<2x?x2x3x4xf32>, tensor<?x2x5xf32>
}
