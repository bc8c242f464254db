// RUN: dimopt %s --canonicalize --cse --mlir-print-local-scope --check-each | filecheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
!In = !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>>
!Out = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<8xf32>>

// CHECK-LABEL: @constant_entries
// CHECK:       %[[PART:.+]] = iree_tensor_ext.dispatch.tensor.load {{.*}} offsets = [2], sizes = [2], {{.*}} -> tensor<2xf32>
// CHECK-NEXT:  iree_tensor_ext.dispatch.tensor.store %[[PART]], {{.*}} sizes = [2],
func.func @constant_entries() {
  %c2 = arith.constant 2 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !In
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !Out
  %part = iree_tensor_ext.dispatch.tensor.load %in, offsets = [%c2], sizes = [%c2], strides = [1] : !In -> tensor<?xf32>
  iree_tensor_ext.dispatch.tensor.store %part, %out, offsets = [0], sizes = [%c2], strides = [1] : tensor<?xf32> -> !Out
  return
}

// CHECK-LABEL: @only_readonly_loads_merge_across_a_store
// CHECK:       %[[INPUT:.+]] = iree_tensor_ext.dispatch.tensor.load {{.*}}readonly
// CHECK-NEXT:  %[[BEFORE:.+]] = iree_tensor_ext.dispatch.tensor.load {{.*}}readwrite
// CHECK-NEXT:  iree_tensor_ext.dispatch.tensor.store
// CHECK-NEXT:  %[[AFTER:.+]] = iree_tensor_ext.dispatch.tensor.load {{.*}}readwrite
// CHECK-NEXT:  return %[[INPUT]], %[[BEFORE]], %[[AFTER]]
func.func @only_readonly_loads_merge_across_a_store() -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !In
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !Out
  %input = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [8], strides = [1] : !In -> tensor<8xf32>
  %before = iree_tensor_ext.dispatch.tensor.load %out, offsets = [0], sizes = [8], strides = [1] : !Out -> tensor<8xf32>
  iree_tensor_ext.dispatch.tensor.store %input, %out, offsets = [0], sizes = [8], strides = [1] : tensor<8xf32> -> !Out
  %again = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [8], strides = [1] : !In -> tensor<8xf32>
  %after = iree_tensor_ext.dispatch.tensor.load %out, offsets = [0], sizes = [8], strides = [1] : !Out -> tensor<8xf32>
  return %again, %before, %after : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
