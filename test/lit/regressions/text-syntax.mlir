// RUN: dimopt %s --split-input-file --verify-diagnostics --syntax=mlir22

// An op of 2021 that its successor cannot express is refused, not printed.
hal.variable @flag mutable : i1
func @f() {
  // expected-error @below {{must be a pointer-like reference}}
  %0 = hal.variable.address @flag : index
  return
}
