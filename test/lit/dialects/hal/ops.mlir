// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      hal.executable private @kernels {
// CHECK-NEXT:   hal.executable.variant public @cpu target(<"llvm-cpu", "elf">) {
// CHECK-NEXT:     hal.executable.export public @small ordinal(0) layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) condition(%arg0: !hal.device, %arg1: index) -> i1 {
// CHECK-NEXT:       %true = arith.constant true
// CHECK-NEXT:       hal.return %true : i1
// CHECK-NEXT:     } fallback(@large) count(%arg0: !hal.device, %arg1: index) -> (index, index, index) {
// CHECK-NEXT:       hal.return %arg1, %arg1, %arg1 : index, index, index
// CHECK-NEXT:     } attributes {subgroup_size = 32 : index}
// CHECK-NEXT:     hal.executable.export public @large layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) count(%arg0: !hal.device, %arg1: index) -> (index, index, index) {
// CHECK-NEXT:       hal.return %arg1, %arg1, %arg1 : index, index, index
// CHECK-NEXT:     }
// CHECK-NEXT:   }
hal.executable private @kernels {
  hal.executable.variant public @cpu target(<"llvm-cpu", "elf">) {
    hal.executable.export public @small ordinal(0) layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) condition(%arg0: !hal.device, %arg1: index) -> i1 {
      %true = arith.constant true
      hal.return %true : i1
    } fallback(@large) count(%arg0: !hal.device, %arg1: index) -> (index, index, index) {
      hal.return %arg1, %arg1, %arg1 : index, index, index
    } attributes {subgroup_size = 32 : index}
    hal.executable.export public @large layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>) count(%arg0: !hal.device, %arg1: index) -> (index, index, index) {
      hal.return %arg1, %arg1, %arg1 : index, index, index
    }
  }
}

// CHECK:      func.func @interface() {
// CHECK-NEXT:   %0 = hal.interface.constant.load layout(<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) ordinal(0) alignment(4) values([4 : index, 8 : index]) : index
// CHECK-NEXT:   %1 = hal.interface.binding.subspan layout(<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) alignment(64) offset(%0) flags("ReadOnly|Indirect") : memref<?xf32>{%0}
// CHECK-NEXT:   %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 8 : index
// CHECK-NEXT:   %workgroup_count_y = hal.interface.workgroup.count[1] : index
// CHECK-NEXT:   %workgroup_size_z = hal.interface.workgroup.size[2] : index
// CHECK-NEXT:   return
func.func @interface() {
  %0 = hal.interface.constant.load layout(<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) ordinal(0) alignment(4) values([4 : index, 8 : index]) : index
  %1 = hal.interface.binding.subspan layout(<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) alignment(64) offset(%0) flags("ReadOnly|Indirect") : memref<?xf32>{%0}
  %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 8 : index
  %workgroup_count_y = hal.interface.workgroup.count[1] : index
  %workgroup_size_z = hal.interface.workgroup.size[2] : index
  return
}

// CHECK:      func.func @wrapper(%arg0: !hal.buffer_view, %arg1: !hal.fence, %arg2: i32) {
// CHECK-NEXT:   %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
// CHECK-NEXT:   %1 = hal.tensor.import wait(%arg1) => consume %arg0 "input" : !hal.buffer_view -> tensor<?xui32> as tensor<?xi32>{%0}
// CHECK-NEXT:   %2 = hal.tensor.alias wait(%arg1) => %1 : tensor<?xi32>{%0} to %arg0 : !hal.buffer_view
// CHECK-NEXT:   %3 = hal.tensor.barrier join(%2 : tensor<?xi32>) => %arg1 : !hal.fence
// CHECK-NEXT:   %4 = hal.tensor.export on(#hal.device.promise<@gpu>) %3 "output" : tensor<?xi32>{%0} -> !hal.buffer_view
// CHECK-NEXT:   %device_n = hal.devices.get %0 : !hal.device
// CHECK-NEXT:   %fence = hal.fence.create device(%device_n : !hal.device) flags("None") : !hal.fence
// CHECK-NEXT:   %status = hal.fence.await until([%fence, %arg1]) timeout_millis(%arg2) flags("None") : i32
// CHECK-NEXT:   return
func.func @wrapper(%arg0: !hal.buffer_view, %arg1: !hal.fence, %arg2: i32) {
  %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
  %1 = hal.tensor.import wait(%arg1) => consume %arg0 "input" : !hal.buffer_view -> tensor<?xui32> as tensor<?xi32>{%0}
  %2 = hal.tensor.alias wait(%arg1) => %1 : tensor<?xi32>{%0} to %arg0 : !hal.buffer_view
  %3 = hal.tensor.barrier join(%2 : tensor<?xi32>) => %arg1 : !hal.fence
  %4 = hal.tensor.export on(#hal.device.promise<@gpu>) %3 "output" : tensor<?xi32>{%0} -> !hal.buffer_view
  %device_n = hal.devices.get %0 : !hal.device
  %fence = hal.fence.create device(%device_n : !hal.device) flags("None") : !hal.fence
  %status = hal.fence.await until([%fence, %arg1]) timeout_millis(%arg2) flags("None") : i32
  return
}

// CHECK:      util.func public @signal(%arg0: !hal.fence) {
// CHECK-NEXT:   hal.fence.signal<%arg0 : !hal.fence>
// CHECK-NEXT:   util.return
util.func public @signal(%arg0: !hal.fence) {
  hal.fence.signal<%arg0 : !hal.fence>
  util.return
}
