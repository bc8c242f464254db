// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{to have an encoding}}
  %0 = iree_encoding.set_encoding %t : tensor<?xf32> -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32, #iree_encoding.identity>) {
  // expected-error @below {{to have no encoding}}
  %0 = iree_encoding.unset_encoding %t : tensor<4xf32, #iree_encoding.identity> -> tensor<4xf32, #iree_encoding.identity>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{cannot change the element type}}
  %0 = iree_encoding.set_encoding %t : tensor<?xf32> -> tensor<?xf16, #iree_encoding.identity>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{cannot change the rank}}
  %0 = iree_encoding.set_encoding %t : tensor<?xf32> -> tensor<?x1xf32, #iree_encoding.identity>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{expected to preserve the logical shape}}
  %0 = iree_encoding.set_encoding %t : tensor<4xf32> -> tensor<5xf32, #iree_encoding.identity>
  return
}

// -----

func.func @f(%t: tensor<4xf32, #iree_encoding.identity>) {
  // expected-error @below {{value set has 1 dynamic dimensions but only 0}}
  %0 = iree_encoding.unset_encoding %t : tensor<4xf32, #iree_encoding.identity> -> tensor<?xf32>
  return
}
