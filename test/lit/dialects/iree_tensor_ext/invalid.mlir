// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected one of: readonly, writeonly, readwrite}}
func.func private @f(!iree_tensor_ext.dispatch.tensor<shared:tensor<4xf32>>)

// -----

!In = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
func.func @f(%in: !In, %t: tensor<4xf32>) {
  // expected-error @below {{operand #1 must be writable dispatch.tensor}}
  iree_tensor_ext.dispatch.tensor.store %t, %in, offsets = [0], sizes = [4], strides = [1] : tensor<4xf32> -> !In
  return
}

// -----

!In = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
func.func @f(%in: !In) {
  // expected-error @below {{expected 1 offset values, got 0}}
  %0 = iree_tensor_ext.dispatch.tensor.load %in, offsets = [], sizes = [4], strides = [1] : !In -> tensor<4xf32>
  return
}

// -----

!In = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
func.func @f(%in: !In) {
  // expected-error @below {{expected rank to be smaller or equal}}
  %0 = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !In -> tensor<2x2xf32>
  return
}

// -----

!In = !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>
func.func @f(%in: !In) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0], sizes = [4], strides = [1] : !In -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{value and result types must match}}
  %0 = iree_tensor_ext.compute_barrier.start %t : tensor<?xf32>{%n} -> tensor<4xf32>
  return
}
