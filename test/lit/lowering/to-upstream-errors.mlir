// RUN: dimopt %s --split-input-file --lower-to-upstream --verify-diagnostics

util.global private mutable @count = 0 : i32
util.func public @step() {
  // expected-error @below {{has no upstream form: @count is not a constant}}
  %old = util.global.load @count : i32
  util.global.store %old, @count : i32
  util.return
}

// -----

util.global private @weights = #flow.parameter.named<"model"::"w"> : tensor<2xf32>
util.func public @parameter() -> tensor<2xf32> {
  // expected-error @below {{is not a plain constant}}
  %0 = util.global.load @weights : tensor<2xf32>
  util.return %0 : tensor<2xf32>
}

// -----

util.func public @two_types(%view: !hal.buffer_view) {
  %0 = hal.tensor.import %view : !hal.buffer_view -> tensor<2xf32>
  // expected-error @below {{its buffer also holds a 'tensor<2xf32>'}}
  %1 = hal.tensor.import %view : !hal.buffer_view -> tensor<2xi32>
  util.return
}

// -----

util.func public @never_imported(%view: !hal.buffer_view) -> index {
  // expected-error @below {{nothing says what tensor its '!hal.buffer_view' holds}}
  %0 = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  util.return %0 : index
}

// -----

func.func @narrowing(%a: tensor<2xi32>) -> tensor<8xi8> {
  // expected-error @below {{unless the elements keep their width}}
  %0 = flow.tensor.bitcast %a : tensor<2xi32> -> tensor<8xi8>
  return %0 : tensor<8xi8>
}

// -----

func.func @dispatch() -> index {
  // expected-error @below {{'hal.interface.workgroup.id' op has no upstream form}}
  %0 = hal.interface.workgroup.id[0] : index
  return %0 : index
}

// -----

// expected-error @below {{has no upstream form, because of}}
func.func @encoded(%a: tensor<2xf32, #iree_encoding.testing<>>) {
  return
}
