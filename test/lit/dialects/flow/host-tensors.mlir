// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK:      util.func public @new(%arg0: index, %arg1: f32) {
// CHECK-NEXT:   %0 = flow.tensor.empty : tensor<?xf32>{%arg0}
// CHECK-NEXT:   %1 = flow.tensor.alloca : tensor<4xf32> attributes {note}
// CHECK-NEXT:   %2 = flow.tensor.splat %arg1 : tensor<?x2xf32>{%arg0}
// CHECK-NEXT:   util.return
util.func public @new(%arg0: index, %arg1: f32) {
  %0 = flow.tensor.empty : tensor<?xf32>{%arg0}
  %1 = flow.tensor.alloca : tensor<4xf32> attributes {note}
  %2 = flow.tensor.splat %arg1 : tensor<?x2xf32>{%arg0}
  util.return
}

// CHECK:      util.func public @parts(%arg0: tensor<?x4xf32>, %arg1: index, %arg2: tensor<f32>) {
// CHECK-NEXT:   %0 = flow.tensor.load %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
// CHECK-NEXT:   %1 = flow.tensor.load %arg2 : tensor<f32>
// CHECK-NEXT:   %2 = flow.tensor.store %1, %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
// CHECK-NEXT:   %3 = flow.tensor.store %0, %arg2 : tensor<f32>
// CHECK-NEXT:   %4 = flow.tensor.slice %arg0[%arg1, %arg1 for %arg1, %arg1] : tensor<?x4xf32>{%arg1} -> tensor<?x2xf32>{%arg1}
// CHECK-NEXT:   %5 = flow.tensor.update %4, %arg0[%arg1, %arg1] : tensor<?x2xf32>{%arg1} -> %arg0 as tensor<?x4xf32>{%arg1}
// CHECK-NEXT:   util.return
util.func public @parts(%arg0: tensor<?x4xf32>, %arg1: index, %arg2: tensor<f32>) {
  %0 = flow.tensor.load %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
  %1 = flow.tensor.load %arg2 : tensor<f32>
  %2 = flow.tensor.store %1, %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
  %3 = flow.tensor.store %0, %arg2 : tensor<f32>
  %4 = flow.tensor.slice %arg0[%arg1, %arg1 for %arg1, %arg1] : tensor<?x4xf32>{%arg1} -> tensor<?x2xf32>{%arg1}
  %5 = flow.tensor.update %4, %arg0[%arg1, %arg1] : tensor<?x2xf32>{%arg1} -> %arg0 as tensor<?x4xf32>{%arg1}
  util.return
}

// CHECK:      util.func public @copies(%arg0: tensor<?xf32>, %arg1: index) {
// CHECK-NEXT:   %0 = flow.tensor.clone %arg0 : tensor<?xf32>{%arg1}
// CHECK-NEXT:   %1 = flow.tensor.transfer %arg0 : tensor<?xf32>{%arg1} to #hal.device.promise<@gpu>
// CHECK-NEXT:   %2 = flow.tensor.barrier %arg0 : tensor<?xf32>{%arg1} on #hal.device.promise<@gpu>
// CHECK-NEXT:   %3 = flow.tensor.encode %arg0 : tensor<?xf32>{%arg1} -> tensor<?xf32, #iree_encoding.identity>{%arg1}
// CHECK-NEXT:   util.return
util.func public @copies(%arg0: tensor<?xf32>, %arg1: index) {
  %0 = flow.tensor.clone %arg0 : tensor<?xf32>{%arg1}
  %1 = flow.tensor.transfer %arg0 : tensor<?xf32>{%arg1} to #hal.device.promise<@gpu>
  %2 = flow.tensor.barrier %arg0 : tensor<?xf32>{%arg1} on #hal.device.promise<@gpu>
  %3 = flow.tensor.encode %arg0 : tensor<?xf32>{%arg1} -> tensor<?xf32, #iree_encoding.identity>{%arg1}
  util.return
}
