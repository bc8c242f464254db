// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{attribute 'value' failed to satisfy constraint}}
%0 = "ub.poison"() <{value = 1 : index}> : () -> bf16

// -----

func.func @builtin_poison() {
  // expected-error @below {{must be a poison attribute}}
  %0 = "ub.poison"() <{value = sparse<[0], [1]> : tensor<2xi32>}> : () -> i32
  return
}
