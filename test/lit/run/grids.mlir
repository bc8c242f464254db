// RUN: dimopt-run %s --function=hinted --constant=3 --input=4xi32=9 | filecheck %s
// RUN: dimopt-run %s --function=configured --constant=3 --input=4xi32=9 | filecheck %s
// RUN: dimopt-run %s --function=hinted --constant=3 --workgroup_count=2 --input=4xi32=9 \
// RUN:   | filecheck %s --check-prefix=GIVEN

// CHECK: 4xi32=0 1 2 9
// GIVEN: 4xi32=0 1 9 9

#layout = #hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>

func.func @hinted() {
  %n = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %out = hal.interface.binding.subspan layout(#layout) binding(0) : memref<4xi32>
  %id = hal.interface.workgroup.id[0] : index
  %number = arith.index_cast %id : index to i32
  memref.store %number, %out[%id] : memref<4xi32>
  iree_codegen.workgroup_count_hint(2)
  iree_codegen.workgroup_count_hint(%n)
  return
}

func.func @configured() {
  %n = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %workload = iree_tensor_ext.dispatch.workload.ordinal %n, 1 : index
  %out = hal.interface.binding.subspan layout(#layout) binding(0) : memref<4xi32>
  %id = hal.interface.workgroup.id[1] : index
  %number = arith.index_cast %id : index to i32
  memref.store %number, %out[%id] : memref<4xi32>
  return
}

iree_codegen.dispatch_config @configured {
^bb0(%device: !hal.device, %unused: index, %n: index):
  %c1 = arith.constant 1 : index
  iree_codegen.yield %c1, %n, %c1 : index, index, index
}
