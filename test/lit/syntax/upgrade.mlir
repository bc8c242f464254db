// RUN: dimopt %s --syntax=mlir22 | dimopt | filecheck %s

// Since mlir22 a tile is a number just where its axis is static.
// CHECK: linalg.pack {{.*}} inner_tiles = [%{{.+}}, 2] into
func.func @f(%a: tensor<4x4xf32>, %t: tensor<2x2x?x2xf32>) -> tensor<2x2x?x2xf32> {
  %c2 = arith.constant 2 : index
  %r = tensor.pack %a inner_dims_pos = [0, 1] inner_tiles = [2, %c2]
      into %t : tensor<4x4xf32> -> tensor<2x2x?x2xf32>
  return %r : tensor<2x2x?x2xf32>
}

// Only mlir24's named ops cast between floats of one width.
// CHECK-LABEL:   func.func @like_floats
// CHECK-COUNT-2: linalg.generic
func.func @like_floats(%a: tensor<2x2xf16>, %c: tensor<2x2xbf16>) {
  %0 = linalg.matmul ins(%a, %a : tensor<2x2xf16>, tensor<2x2xf16>)
      outs(%c : tensor<2x2xbf16>) -> tensor<2x2xbf16>
  %1 = linalg.copy ins(%a : tensor<2x2xf16>) outs(%c : tensor<2x2xbf16>) -> tensor<2x2xbf16>
  return
}

// Since mlir22 an unsigned pooling takes only integers.
// CHECK-LABEL: func.func @unsigned_pooling_of_floats
// CHECK:       linalg.generic
func.func @unsigned_pooling_of_floats(%a: tensor<1x2x1xf32>, %window: tensor<1xf32>) {
  %0 = linalg.pooling_nwc_max_unsigned ins(%a, %window : tensor<1x2x1xf32>, tensor<1xf32>)
      outs(%a : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return
}

// Since mlir22 a loop's counter is no symbol of an access.
// CHECK-LABEL: func.func @counter_as_symbol
// CHECK:       affine.load %{{.+}}[%{{.+}} + 1]
func.func @counter_as_symbol(%m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %m[symbol(%i) + 1] : memref<?xf32>
  }
  return
}
