// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func.func @tensors(%arg0: index, %arg1: tensor<?xf32>) {
// CHECK-NEXT:   %0 = bufferization.alloc_tensor(%arg0) : tensor<?xf32>
// CHECK-NEXT:   %1 = bufferization.alloc_tensor() copy(%arg1) size_hint=%arg0 {memory_space = 1 : i64} : tensor<?xf32>
// CHECK-NEXT:   %2 = bufferization.materialize_in_destination %1 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT:   bufferization.dealloc_tensor %1 : tensor<?xf32>
// CHECK-NEXT:   return
func.func @tensors(%arg0: index, %arg1: tensor<?xf32>) {
  %0 = bufferization.alloc_tensor(%arg0) : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%arg1) size_hint=%arg0 {memory_space = 1 : i64} : tensor<?xf32>
  %2 = bufferization.materialize_in_destination %1 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  return
}

// CHECK:      func.func @buffers(%arg0: memref<?xf32>, %arg1: i1) {
// CHECK-NEXT:   %0 = bufferization.to_tensor %arg0 restrict writable : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT:   %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT:   %2 = bufferization.clone %1 : memref<?xf32> to memref<?xf32>
// CHECK-NEXT:   bufferization.materialize_in_destination %0 in restrict writable %arg0 : (tensor<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT:   %3 = bufferization.dealloc (%2 : memref<?xf32>) if (%arg1) retain (%arg0 : memref<?xf32>)
// CHECK-NEXT:   bufferization.dealloc
// CHECK-NEXT:   return
func.func @buffers(%arg0: memref<?xf32>, %arg1: i1) {
  %0 = bufferization.to_tensor %arg0 restrict writable : memref<?xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32>
  %2 = bufferization.clone %1 : memref<?xf32> to memref<?xf32>
  bufferization.materialize_in_destination %0 in restrict writable %arg0 : (tensor<?xf32>, memref<?xf32>) -> ()
  %3 = bufferization.dealloc (%2 : memref<?xf32>) if (%arg1) retain (%arg0 : memref<?xf32>)
  bufferization.dealloc
  return
}
