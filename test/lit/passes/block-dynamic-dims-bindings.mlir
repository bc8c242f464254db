// RUN: dimopt %s --iree-codegen-block-dynamic-dimensions --cse --check-each | filecheck %s

#layout = #hal.pipeline.layout<constants = 2, bindings = [
  #hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
!in = !flow.dispatch.tensor<readonly:tensor<2x?x?xf32>>
!out = !flow.dispatch.tensor<writeonly:tensor<?x?xf32>>

// The factor lands on the right axis of the binding, though the load drops one.
// CHECK-LABEL: func.func @rank_reducing
// CHECK:       !flow.dispatch.tensor<readonly:tensor<2x?x4x?xf32>>{%[[BLOCKS:.+]], %[[N:.+]]}
// CHECK:       !flow.dispatch.tensor<writeonly:tensor<?x4x?xf32>>{%[[BLOCKS]], %[[N]]}
// CHECK:       offsets = [1, 0, 0, 0], sizes = [1, %[[BLOCKS]], 4, %[[N]]]
// CHECK-NOT:   _shape
func.func @rank_reducing() {
  %m0 = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %n = hal.interface.constant.load layout(#layout) ordinal(1) : index
  %m = util.assume.int %m0<umin = 4, umax = 32, udiv = 4> : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !in{%m, %n}
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !out{%m, %n}
  %t = flow.dispatch.tensor.load %in, offsets = [1, 0, 0], sizes = [1, %m, %n], strides = [1, 1, 1] : !in{%m, %n} -> tensor<?x?xf32>
  %r = linalg.negf ins(%t : tensor<?x?xf32>) outs(%t : tensor<?x?xf32>) -> tensor<?x?xf32>
  flow.dispatch.tensor.store %r, %out, offsets = [0, 0], sizes = [%m, %n], strides = [1, 1] : tensor<?x?xf32> -> !out{%m, %n}
  return
}

// One strided load keeps the whole binding flat; an aligned partial store is still folded.
// CHECK-LABEL: func.func @strided_and_partial
// CHECK:       !flow.dispatch.tensor<readonly:tensor<2x?x?xf32>>
// CHECK:       tensor.expand_shape
// CHECK:       tensor.expand_shape
// CHECK-NOT:   collapse_shape
// CHECK:       flow.dispatch.tensor.store {{.*}} offsets = [1, 0, 0]
func.func @strided_and_partial() {
  %c3 = arith.constant 3 : index
  %m0 = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %n = hal.interface.constant.load layout(#layout) ordinal(1) : index
  %m = util.assume.int %m0<umin = 4, umax = 32, udiv = 4> : index
  %all = arith.muli %m, %c3 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !in{%all, %n}
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !out{%all, %n}
  %a = flow.dispatch.tensor.load %in, offsets = [0, 0, 0], sizes = [1, %m, %n], strides = [1, 2, 1] : !in{%all, %n} -> tensor<?x?xf32>
  %b = flow.dispatch.tensor.load %in, offsets = [1, 0, 0], sizes = [1, %m, %n], strides = [1, 1, 1] : !in{%all, %n} -> tensor<?x?xf32>
  %r = linalg.add ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  flow.dispatch.tensor.store %r, %out, offsets = [4, 0], sizes = [%m, %n], strides = [1, 1] : tensor<?x?xf32> -> !out{%all, %n}
  return
}
