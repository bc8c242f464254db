// RUN: dimopt %s --syntax=mlir19 --split-input-file --verify-diagnostics

func.func @f(%view: !hal.buffer_view, %skip: index) {
  // expected-error @below {{cannot be written in mlir19, which has no 'offset' for it}}
  %0 = hal.tensor.import %view offset(%skip) : !hal.buffer_view -> tensor<4xf32>
  return
}

// -----

util.global private @once : i32
util.func private @set(%x: i32) {
  // expected-error @below {{only an initializer may set an immutable global}}
  util.global.store %x, @once : i32
  util.return
}

// -----

// expected-error @below {{cannot be written in mlir19: only 2021 can say it}}
%0 = shapex.const_ranked_shape : !shapex.ranked_shape<[2]>
