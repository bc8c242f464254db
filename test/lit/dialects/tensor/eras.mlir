// RUN: dimopt %s --syntax=mlir24 --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @nothing_at_the_end
// CHECK:       tensor.extract_slice %arg0[%c8] [0] [1]
func.func @nothing_at_the_end(%t: tensor<8xf32>) -> tensor<0xf32> {
  %part = tensor.extract_slice %t[8] [0] [1] : tensor<8xf32> to tensor<0xf32>
  return %part : tensor<0xf32>
}

// CHECK-LABEL: func.func @sizes_follow_the_type
// CHECK:       output_shape [%c2, 4]
func.func @sizes_follow_the_type(%t: tensor<?xf32>, %n: index) -> tensor<?x4xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// -----

func.func @negative_padding(%t: tensor<8xf32>, %x: f32) -> tensor<7xf32> {
  // expected-error @below {{cannot be written in mlir24, where padding must be non-negative}}
  %r = tensor.pad %t low[-1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<8xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}
