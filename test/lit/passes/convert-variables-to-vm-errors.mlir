// RUN: dimopt %s --convert-variables-to-vm --split-input-file --verify-diagnostics

// expected-error @below {{cannot lower @rows: 2147483648 does not fit in i32; use index-bits=64}}
flow.variable @rows 2147483648 : index

// -----

// expected-note @below {{the variable is declared here}}
flow.variable @rows mutable : index
func @main() {
  %big = constant 4294967296 : index
  // expected-error @below {{cannot lower @rows: 4294967296 does not fit in i32}}
  flow.variable.store %big, @rows : index
  return
}

// -----

// expected-note @below {{the variable is declared here}}
hal.variable @rows init(@first) : index
func private @first() -> index {
  %big = constant -2147483649 : index
  // expected-error @below {{cannot lower @rows: -2147483649 does not fit in i32}}
  return %big : index
}

// -----

// expected-note @below {{the variable is declared here}}
hal.variable @flag mutable : i1
func @main() -> !iree.ptr<i1> {
  %at = hal.variable.address @flag : !iree.ptr<i1>
  // expected-error @below {{cannot lower @flag: its address escapes}}
  return %at : !iree.ptr<i1>
}

// -----

// expected-error @below {{cannot lower @count: its initial value is not a number}}
hal.variable @count = #other.later : i32
