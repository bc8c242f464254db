// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func.func @tensors(%arg0: tensor<?x4xf32>, %arg1: index) {
// CHECK-NEXT:   %0 = flow.tensor.constant dense<1> : tensor<2xi32>
// CHECK-NEXT:   %1 = flow.tensor.dynamic_constant dense<1> : tensor<2xi32> -> tensor<?xi32>
// CHECK-NEXT:   %2 = flow.tensor.tie_shape %arg0 : tensor<?x4xf32>{%arg1}
// CHECK-NEXT:   %3 = flow.tensor.reshape %2 : tensor<?x4xf32>{%arg1} -> tensor<?x2x2xf32>{%arg1}
// CHECK-NEXT:   %4 = flow.tensor.bitcast %0 : tensor<2xi32> -> tensor<8xi8>
// CHECK-NEXT:   return
func.func @tensors(%arg0: tensor<?x4xf32>, %arg1: index) {
  %0 = flow.tensor.constant dense<1> : tensor<2xi32>
  %1 = flow.tensor.dynamic_constant dense<1> : tensor<2xi32> -> tensor<?xi32>
  %2 = flow.tensor.tie_shape %arg0 : tensor<?x4xf32>{%arg1}
  %3 = flow.tensor.reshape %2 : tensor<?x4xf32>{%arg1} -> tensor<?x2x2xf32>{%arg1}
  %4 = flow.tensor.bitcast %0 : tensor<2xi32> -> tensor<8xi8>
  return
}

// CHECK:      func.func @dispatches(%arg0: tensor<?x4xf32>, %arg1: index, %arg2: !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>) {
// CHECK-NEXT:   %0 = flow.dispatch.tie_shape %arg2 : !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>{%arg1}
// CHECK-NEXT:   %1 = flow.dispatch.region[%arg1] -> (tensor<?x4xf32>{%arg1}) {
// CHECK-NEXT:     flow.return %arg0 : tensor<?x4xf32>
// CHECK-NEXT:   } count(%arg3: index) -> (index, index, index) {
// CHECK-NEXT:     flow.return %arg3, %arg3, %arg3 : index, index, index
// CHECK-NEXT:   }
// CHECK-NEXT:   flow.dispatch.region -> () {
// CHECK-NEXT:   }
// CHECK-NEXT:   return
func.func @dispatches(%arg0: tensor<?x4xf32>, %arg1: index, %arg2: !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>) {
  %0 = flow.dispatch.tie_shape %arg2 : !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>{%arg1}
  %1 = flow.dispatch.region[%arg1] -> (tensor<?x4xf32>{%arg1}) {
    flow.return %arg0 : tensor<?x4xf32>
  } count(%arg3: index) -> (index, index, index) {
    flow.return %arg3, %arg3, %arg3 : index, index, index
  }
  flow.dispatch.region -> () {
  }
  return
}
