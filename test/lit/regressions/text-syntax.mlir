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
