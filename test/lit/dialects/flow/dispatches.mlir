// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      flow.executable private @kernels {
// CHECK-NEXT:   flow.executable.export public @scale as("twice") workgroups(%arg0: index) -> (index, index, index) {
// CHECK-NEXT:     %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0)
// CHECK-NEXT:     flow.return %x, %y, %z : index, index, index
// CHECK-NEXT:   } attributes {note}
// CHECK-NEXT:   flow.executable.export public @other
// CHECK-NEXT:   builtin.module {
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: util.func public @outlined(%arg0: tensor<?x4xf32>, %arg1: index) {
// CHECK-NEXT:   %0:2 = flow.dispatch @kernels::@twice[%arg1](%arg0, %arg1) {note} : (tensor<?x4xf32>{%arg1}, index) -> (%arg0{%arg1}, tensor<?xf32>{%arg1})
// CHECK-NEXT:   %1 = flow.dispatch @kernels::@other(%arg0) : (tensor<?x4xf32>{%arg1}) -> %arg0 as tensor<4x?xf32>{%arg1}
// CHECK-NEXT:   flow.dispatch {@kernels::@other, @elsewhere::@other}() : () -> ()
// CHECK-NEXT:   util.return
flow.executable private @kernels {
  flow.executable.export public @scale as("twice") workgroups(%arg0: index) -> (index, index, index) {
    %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0)
    flow.return %x, %y, %z : index, index, index
  } attributes {note}
  flow.executable.export public @other
  builtin.module {
  }
}
util.func public @outlined(%arg0: tensor<?x4xf32>, %arg1: index) {
  %0:2 = flow.dispatch @kernels::@twice[%arg1](%arg0, %arg1) {note} : (tensor<?x4xf32>{%arg1}, index) -> (%arg0{%arg1}, tensor<?xf32>{%arg1})
  %1 = flow.dispatch @kernels::@other(%arg0) : (tensor<?x4xf32>{%arg1}) -> %arg0 as tensor<4x?xf32>{%arg1}
  flow.dispatch {@kernels::@other, @elsewhere::@other}() : () -> ()
  util.return
}

// CHECK:      util.func public @inline(%arg0: tensor<?xf32>, %arg1: index) {
// CHECK-NEXT:   %0:2 = flow.dispatch.workgroups[%arg1](%arg1, %arg0) : (index, tensor<?xf32>{%arg1}) -> (tensor<f32>, %arg0{%arg1}) attributes {note} =
// CHECK-NEXT:       (%arg2: index, %arg3: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %arg4: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
// CHECK-NEXT:     %workgroup_id_0 = flow.dispatch.workgroup.id[0] : index
// CHECK-NEXT:     %workgroup_count_1 = flow.dispatch.workgroup.count[1] : index
// CHECK-NEXT:     %workgroup_size_2 = flow.dispatch.workgroup.size[2] : index
// CHECK-NEXT:     flow.return
// CHECK-NEXT:   } count(%arg2: index) -> (index, index, index) {
// CHECK-NEXT:     flow.return %arg2, %arg2, %arg2 : index, index, index
// CHECK-NEXT:   }
// CHECK-NEXT:   util.return
util.func public @inline(%arg0: tensor<?xf32>, %arg1: index) {
  %0:2 = flow.dispatch.workgroups[%arg1](%arg1, %arg0) : (index, tensor<?xf32>{%arg1}) -> (tensor<f32>, %arg0{%arg1}) attributes {note} =
      (%arg2: index, %arg3: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %arg4: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
    %workgroup_id_0 = flow.dispatch.workgroup.id[0] : index
    %workgroup_count_1 = flow.dispatch.workgroup.count[1] : index
    %workgroup_size_2 = flow.dispatch.workgroup.size[2] : index
    flow.return
  } count(%arg2: index) -> (index, index, index) {
    flow.return %arg2, %arg2, %arg2 : index, index, index
  }
  util.return
}
