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

// CHECK:      func.func @hints(%arg0: index, %arg1: tensor<?xf32>, %arg2: memref<?xf32>) {
// CHECK-NEXT:   iree_codegen.workgroup_count_hint(%arg0, 4)
// CHECK-NEXT:   %0 = iree_codegen.fusion_barrier %arg1 : tensor<?xf32>
// CHECK-NEXT:   %base_buffer, %offset, %sizes, %strides = iree_codegen.extract_strided_metadata %arg2 : memref<?xf32> -> memref<f32>, index, index, index
// CHECK-NEXT:   return
func.func @hints(%arg0: index, %arg1: tensor<?xf32>, %arg2: memref<?xf32>) {
  iree_codegen.workgroup_count_hint(%arg0, 4)
  %0 = iree_codegen.fusion_barrier %arg1 : tensor<?xf32>
  %base_buffer, %offset, %sizes, %strides = iree_codegen.extract_strided_metadata %arg2 : memref<?xf32> -> memref<f32>, index, index, index
  return
}

// CHECK:      iree_codegen.dispatch_config @hints workgroup_size = [1, 2] subgroup_size = 4 workgroup_local_memory = 8 {
// CHECK-NEXT: ^bb0(%arg0: index):
// CHECK-NEXT:   iree_codegen.yield %arg0, %arg0, %arg0 : index, index, index
// CHECK-NEXT: }
iree_codegen.dispatch_config @hints workgroup_size = [1, 2] subgroup_size = 4 workgroup_local_memory = 8 {
^bb0(%arg0: index):
  iree_codegen.yield %arg0, %arg0, %arg0 : index, index, index
}
