// RUN: dimopt %s --syntax=mlir22 | dimopt | filecheck %s

// Since mlir22 a tile is a number just where its axis is static.
// CHECK: linalg.pack {{.*}} inner_tiles = [%{{.+}}, 2] into
func.func @f(%a: tensor<4x4xf32>, %t: tensor<2x2x?x2xf32>) -> tensor<2x2x?x2xf32> {
  %c2 = arith.constant 2 : index
  %r = tensor.pack %a inner_dims_pos = [0, 1] inner_tiles = [2, %c2]
      into %t : tensor<4x4xf32> -> tensor<2x2x?x2xf32>
  return %r : tensor<2x2x?x2xf32>
}
