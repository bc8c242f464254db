// RUN: not dimopt %s --split-input-file --verify-diagnostics 2>&1 | filecheck %s --check-prefixes=CHECK,ALL
// RUN: not dimopt %s --split-input-file --verify-diagnostics=only-expected 2>&1 | filecheck %s --check-prefixes=CHECK,ONLY

// One diagnostic cannot meet two expectations.
// CHECK: error: expected error "value name" was not produced
// expected-error @+2 {{undeclared}}
// expected-error @+1 {{value name}}
%0 = arith.addi %x, %x : i8

// -----

// ONLY-NOT: diagnostic emitted
// ALL:   error: 'error' diagnostic emitted when expecting a 'warning'
// CHECK: error: expected warning "undeclared" was not produced
// expected-warning @+1 {{undeclared}}
%0 = arith.addi %x, %x : i8

// -----

// ONLY-NOT: unexpected
// ALL: error: unexpected error: use of undeclared
%0 = arith.addi %x, %x : i8
