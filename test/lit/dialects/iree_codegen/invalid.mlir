// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{buffer and tensor shapes must be compatible and element types must match}}
  %0 = iree_codegen.load_from_buffer %m : memref<4xf32> -> tensor<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %t: tensor<4xi32>) {
  // expected-error @below {{buffer and tensor shapes must be compatible and element types must match}}
  iree_codegen.store_to_buffer %t, %m : tensor<4xi32> into memref<4xf32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected 0 dynamic size values}}
  "iree_codegen.workgroup_count_hint"(%n) <{static_sizes = array<i64: 1>}> : (index) -> ()
  return
}

// -----

// expected-error @below {{workgroup_size must have 1 to 3 entries}}
iree_codegen.dispatch_config @f workgroup_size = [] {
^bb0(%a: index):
  iree_codegen.yield %a, %a, %a : index, index, index
}

// -----

// expected-error @below {{expects its region to end with 'iree_codegen.yield'}}
iree_codegen.dispatch_config @f {
  flow.return
}

// -----

// expected-error @below {{expected its region to return (index, index, index)}}
iree_codegen.dispatch_config @f {
  // expected-note @below {{returned here}}
  iree_codegen.yield
}
