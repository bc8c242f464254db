// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func.func @slices(%arg0: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>, %arg1: index) {
// CHECK-NEXT:   %0 = iree_tensor_ext.dispatch.workload.ordinal %arg1, 0 : index
// CHECK-NEXT:   %1 = iree_tensor_ext.dispatch.tensor.load %arg0, offsets = [0, 3], sizes = [%0, 1], strides = [1, 1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>{%0} -> tensor<?xf32>
// CHECK-NEXT:   iree_tensor_ext.dispatch.tensor.store %1, %arg0, offsets = [0, %arg1], sizes = [%0, 1], strides = [1, 1] : tensor<?xf32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>{%0}
// CHECK-NEXT:   %2 = iree_tensor_ext.bitcast %1 : tensor<?xf32>{%0} -> tensor<?xi32>{%0}
// CHECK-NEXT:   return
func.func @slices(%arg0: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>, %arg1: index) {
  %0 = iree_tensor_ext.dispatch.workload.ordinal %arg1, 0 : index
  %1 = iree_tensor_ext.dispatch.tensor.load %arg0, offsets = [0, 3], sizes = [%0, 1], strides = [1, 1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>{%0} -> tensor<?xf32>
  iree_tensor_ext.dispatch.tensor.store %1, %arg0, offsets = [0, %arg1], sizes = [%0, 1], strides = [1, 1] : tensor<?xf32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?x8xf32>>{%0}
  %2 = iree_tensor_ext.bitcast %1 : tensor<?xf32>{%0} -> tensor<?xi32>{%0}
  return
}

// CHECK:      func.func @counts(%arg0: index) {
// CHECK-NEXT:   %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0)
// CHECK-NEXT:   %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%x, %y, %z) workload(%arg0)
// CHECK-NEXT:   return
func.func @counts(%arg0: index) {
  %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0)
  %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%x, %y, %z) workload(%arg0)
  return
}

// CHECK:      func.func @barriers(%arg0: tensor<?xf32>, %arg1: index) {
// CHECK-NEXT:   %0 = iree_tensor_ext.compute_barrier.start %arg0 : tensor<?xf32>{%arg1} -> tensor<?xf32>
// CHECK-NEXT:   %1 = iree_tensor_ext.compute_barrier.end %0 : tensor<?xf32>{%arg1} -> tensor<?xf32>
// CHECK-NEXT:   return
func.func @barriers(%arg0: tensor<?xf32>, %arg1: index) {
  %0 = iree_tensor_ext.compute_barrier.start %arg0 : tensor<?xf32>{%arg1} -> tensor<?xf32>
  %1 = iree_tensor_ext.compute_barrier.end %0 : tensor<?xf32>{%arg1} -> tensor<?xf32>
  return
}

// CHECK:      func.func @count_from_root(%arg0: index) {
// CHECK-NEXT:   %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_dag_root(%arg0)
// CHECK-NEXT:   return
func.func @count_from_root(%arg0: index) {
  %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_dag_root(%arg0)
  return
}
