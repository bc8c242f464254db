// RUN: dimopt %s --split-input-file='// ~~~~~' --output-split-marker='// next' --verify-diagnostics | filecheck %s

// Prose may mention expected-error {{like this}} if more follows on its line.

// Each function is verified.
func.func @f() -> i8 {
  // expected-error @+1 {{has 0 operands}}
  return
}
func.func @g() -> i8 {
  // expected-error @+1 {{has 0 operands}}
  return
}

// ~~~~~

// Each undeclared value is reported, and a regex has POSIX's classes.
func.func @f() -> i8 {
  // expected-error-re @+1 {{use of {{[[:alpha:]]+}} SSA}}
  return %x : i8
}
func.func @g() -> i8 {
  // expected-error @+2 {{undeclared}}
  // expected-error-re @+1 {{{{[^[:digit:][:space:]]+}} name}}
  %0 = arith.addi %x, %y : i8
  return %0 : i8
}

// ~~~~~

// CHECK-COUNT-2: // next
// CHECK:         func.func private @fine
func.func private @fine()
