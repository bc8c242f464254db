// RUN: dimopt %s --syntax=mlir22 --split-input-file --verify-diagnostics

func.func @stride_of_a_unit_axis(%m: memref<1x4xf32>) {
  // expected-error @below {{cannot be written in mlir22, where an axis of 1 keeps its stride}}
  %0 = memref.cast %m : memref<1x4xf32> to memref<1x4xf32, strided<[5, 1]>>
  return
}

// -----

func.func @spare_tiles(%a: tensor<5xf32>, %tiles: tensor<9223372036854775807x4xf32>, %pad: f32) {
  // expected-error @below {{its tiles are too many}}
  %0 = tensor.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4]
      into %tiles : tensor<5xf32> -> tensor<9223372036854775807x4xf32>
  return
}

// -----

func.func @squared_counter(%m: memref<?xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @below {{where a loop's counter is no symbol}}
    affine.store %x, %m[symbol(%i) * symbol(%i)] : memref<?xf32>
  }
  return
}
