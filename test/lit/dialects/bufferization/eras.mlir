// RUN: dimopt %s | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --syntax=mlir24 | filecheck %s --check-prefix=NEW
// RUN: dimopt %s --syntax=mlir24 | dimopt --syntax=mlir19 | filecheck %s --check-prefix=OLD

// OLD: bufferization.to_tensor %arg0 restrict : memref<?xf32>{{$}}
// OLD: bufferization.to_memref %0 : memref<?xf32>
// OLD: bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
// NEW: bufferization.to_tensor %arg0 restrict : memref<?xf32> to tensor<?xf32>
// NEW: bufferization.to_buffer %0 : tensor<?xf32> to memref<?xf32>
// NEW: bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>
func.func @f(%m: memref<?xf32>) {
  %t = bufferization.to_tensor %m restrict : memref<?xf32>
  %b = bufferization.to_memref %t : memref<?xf32>
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  return
}
