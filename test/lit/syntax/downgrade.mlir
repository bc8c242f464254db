// RUN: dimopt %s --split-input-file --verify-diagnostics --syntax=mlir19 \
// RUN:   --mlir-print-op-generic --mlir-print-debuginfo | filecheck %s

// An op of 2021 that its successor cannot express is refused, not printed.
hal.variable @flag mutable : i1
func @f() {
  // expected-error @below {{must be a pointer-like reference}}
  %0 = hal.variable.address @flag : index
  return
}

// -----

// The arguments of a body that is copied for printing have a location.
// CHECK: ^bb0(%{{.+}}: f32 loc({{[^,]+}})):
func.func @f(%t: tensor<4xf32>) {
  %0 = linalg.map { math.exp } ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  return
}

// -----

// What stands in the body of a converted op is converted too.
// CHECK:      "linalg.generic"
// CHECK-NOT:  linalg.contract
// CHECK:      "linalg.generic"
#dot = affine_map<(i) -> (i)>
#sum = affine_map<(i) -> ()>
func.func @nested(%t: tensor<4xf32>, %s: tensor<f32>) {
  %0 = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%in: f32, %init: f32) {
    %1 = linalg.contract indexing_maps = [#dot, #dot, #sum]
        ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<f32>) -> tensor<f32>
    linalg.yield %init : f32
  }
  return
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{where a space ends an option}}
  %0 = transform.apply_registered_pass "cse" with options = {"a b" = 1} to %root
      : (!transform.any_op) -> !transform.any_op
}

// -----

// CHECK: options = "sizes={1, 2} name='a b'"
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %0 = transform.apply_registered_pass "cse" to %root {options = "sizes={1, 2}  name='a b'"}
      : (!transform.any_op) -> !transform.any_op
}
