// RUN: dimopt %s --syntax=mlir19 | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | filecheck %s --check-prefix=GENERIC
// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | dimopt --syntax=mlir24 | filecheck %s --check-prefix=NEW
// RUN: dimopt %s --syntax=mlir19 | dimopt --syntax=mlir24 | filecheck %s --check-prefix=NEW

// OLD: util.global private @weights {inlining_policy = #util.inline.never} : i32
// NEW: util.global private @weights <inlining_policy = #util.inline.never> : i32
util.global private @weights <inlining_policy = #util.inline.never> : i32

// OLD:      attributes {subgroup_size = 32 : index} {
// OLD-NEXT: ^bb0(%arg0: !hal.device, %arg1: index):
// OLD-NEXT:   flow.dispatch.workgroup_count_from_slice %arg1
// GENERIC:     "hal.executable.export"() ({
// GENERIC-NOT: }, {
// GENERIC:     subgroup_size = 32 : index
// NEW:      count(%arg0: !hal.device, %arg1: index) -> (index, index, index) {
// NEW-NEXT:   iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg1)
// NEW:      } <subgroup_size = 32>
hal.executable private @kernels {
  hal.executable.variant public @cpu target(<"llvm-cpu", "elf">) {
    hal.executable.export public @main layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>)
        count(%device: !hal.device, %n: index) -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%n)
      hal.return %x, %y, %z : index, index, index
    } <subgroup_size = 32>
  }
}

// OLD: flow.dispatch.tensor.load {{.*}} : !flow.dispatch.tensor<readonly:tensor<4xf32>>
// OLD: flow.tensor.bitcast
// OLD: hal.interface.workgroup.id[0] : index
// OLD: %[[ID:.+]] = util.assume.int %workgroup_id_x<umax = 7> : index
// OLD: return %[[ID]]
// NEW: iree_tensor_ext.dispatch.tensor.load {{.*}} : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
func.func @dispatch(%in: !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>) -> index {
  %floats = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1]
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>> -> tensor<4xf32>
  %bits = iree_tensor_ext.bitcast %floats : tensor<4xf32> -> tensor<4xi32>
  %id = hal.interface.workgroup.id[0] upper_bound 8 : index
  return %id : index
}

// OLD:     hal.tensor.import %arg0 :
// OLD:     timeout_millis(%arg2) : i32
// GENERIC: "hal.tensor.import"({{.*}}) {operandSegmentSizes = array<i32: 1, 0, 0>,
// GENERIC: "hal.fence.create"({{.*}}) {flags = 0 : i32}
// NEW:     timeout_millis(%arg2) flags("None") : i32
func.func @wrapper(%view: !hal.buffer_view, %device: !hal.device, %timeout: i32) {
  %input = hal.tensor.import consume %view : !hal.buffer_view -> tensor<4xf32>
  %fence = hal.fence.create device(%device : !hal.device) flags("None") : !hal.fence
  %status = hal.fence.await until([%fence]) timeout_millis(%timeout) flags("None") : i32
  return
}
