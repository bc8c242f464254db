// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{buffer and tensor shapes must be compatible and element types must match}}
  %0 = iree_codegen.load_from_buffer %m : memref<4xf32> -> tensor<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %t: tensor<4xi32>) {
  // expected-error @below {{buffer and tensor shapes must be compatible and element types must match}}
  iree_codegen.store_to_buffer %t, %m : tensor<4xi32> into memref<4xf32>
  return
}
