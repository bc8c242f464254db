// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func.func @through_a_tensor(%arg0: memref<?x4xf32>) {
// CHECK-NEXT:   %0 = iree_codegen.load_from_buffer %arg0 : memref<?x4xf32> -> tensor<?x4xf32>
// CHECK-NEXT:   iree_codegen.store_to_buffer %0, %arg0 : tensor<?x4xf32> into memref<?x4xf32>
// CHECK-NEXT:   return
func.func @through_a_tensor(%arg0: memref<?x4xf32>) {
  %0 = iree_codegen.load_from_buffer %arg0 : memref<?x4xf32> -> tensor<?x4xf32>
  iree_codegen.store_to_buffer %0, %arg0 : tensor<?x4xf32> into memref<?x4xf32>
  return
}
