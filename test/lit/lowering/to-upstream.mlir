// RUN: dimopt %s --lower-to-upstream --check-each > %t
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=GONE < %t
// RUN: dimopt %s --lower-to-upstream=assert-assumptions --check-each | filecheck %s --check-prefix=ASSERT

// GONE-NOT: {{util\.|hal\.|flow\.|iree|cf.assert}}

util.global private @weights = dense<[1.0, 2.0]> : tensor<2xf32>
util.global private mutable @never_set : i32

// CHECK-LABEL: func.func @main(%arg0: tensor<?x2xf32>) -> tensor<?xf32> {
// CHECK:     arith.constant dense<[1.000000e+00, 2.000000e+00]>
// CHECK:     %[[RESULT:.+]] = linalg.matvec ins(%arg0,
// CHECK-NOT: call
// CHECK:     return %[[RESULT]]
// ASSERT-LABEL: func.func @main
// ASSERT: arith.remui
// ASSERT: arith.ori
// ASSERT: cf.assert %{{.*}}, "expected <umax = 1> or <umin = 4, umax = 64, udiv = 4>"
util.func public @main$async(%view: !hal.buffer_view, %wait: !hal.fence, %signal: !hal.fence) -> !hal.buffer_view
    attributes {inlining_policy = #util.inline.never, iree.abi.stub} {
  %zero = arith.constant 0.0 : f32
  %rows = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %x = hal.tensor.import wait(%wait) => %view : !hal.buffer_view -> tensor<?x2xf32>{%rows}
  %n = util.assume.int %rows[<umax = 1>, <umin = 4, umax = 64, udiv = 4>] : index
  %tied = flow.tensor.tie_shape %x : tensor<?x2xf32>{%n}
  %weights = util.global.load @weights : tensor<2xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %y = linalg.matvec {lowering_config = #iree_codegen.lowering_config<tile_sizes = [[4]]>}
      ins(%tied, %weights : tensor<?x2xf32>, tensor<2xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  %ready = hal.tensor.barrier join(%y : tensor<?xf32>) => %signal : !hal.fence
  %out = hal.tensor.export %ready : tensor<?xf32>{%n} -> !hal.buffer_view
  util.return %out : !hal.buffer_view
}

// inputs: 8x2xf32
util.func public @main(%view: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub} {
  %c0 = arith.constant 0 : index
  %forever = arith.constant -1 : i32
  %none = util.null : !hal.fence
  %device = hal.devices.get %c0 : !hal.device
  %fence = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %out = util.call @main$async(%view, %none, %fence) : (!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
  %status = hal.fence.await until([%fence]) timeout_millis(%forever) flags("None") : i32
  util.return %out : !hal.buffer_view
}

// inputs: 2x3xf32
// CHECK-LABEL: func.func @other_ops(%arg0: tensor<2x3xf32>) -> (tensor<6xi32>, i32, tensor<?xi8>)
// CHECK: tensor.reshape %arg0
// CHECK: arith.bitcast
// CHECK: arith.constant 0 : i32
// CHECK: arith.constant dense<[1, 2]>
util.func public @other_ops(%a: tensor<2x3xf32> {iree.abi.name = "a"}) -> (tensor<6xi32>, i32, tensor<?xi8>) {
  %flat = flow.dispatch.region -> (tensor<6xf32>) {
    %reshaped = flow.tensor.reshape %a : tensor<2x3xf32> -> tensor<6xf32>
    flow.return %reshaped : tensor<6xf32>
  }
  %bits = flow.tensor.bitcast %flat : tensor<6xf32> -> tensor<6xi32>
  %hidden = util.optimization_barrier %bits : tensor<6xi32>
  %pointer = util.global.address @never_set : !util.ptr<i32>
  %zero = util.global.load.indirect %pointer : !util.ptr<i32> -> i32
  %pair = flow.tensor.dynamic_constant dense<[1, 2]> : tensor<2xi8> -> tensor<?xi8>
  util.return %hidden, %zero, %pair : tensor<6xi32>, i32, tensor<?xi8>
}

// inputs: 3xf32 3xf32
// CHECK-LABEL: func.func @buffers
// CHECK: memref.load %arg0
// CHECK: memref.store %{{.*}}, %arg1
func.func @buffers(%from: memref<3xf32>, %to: memref<3xf32>) {
  %0 = iree_codegen.load_from_buffer %from : memref<3xf32> -> tensor<3xf32>
  iree_codegen.store_to_buffer %0, %to : tensor<3xf32> into memref<3xf32>
  return
}
