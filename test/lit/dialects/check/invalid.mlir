// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<2xi32>) {
  // expected-error @below {{all of {lhs, value} have same type}}
  check.expect_eq_const(%t, dense<1> : tensor<3xi32>) : tensor<2xi32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{expected floating point literal}}
  check.expect_almost_eq(%t, %t, atol 1) : tensor<2xf32>
  return
}
