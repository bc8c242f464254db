// RUN: not dimopt %s --split-input-file 2> %t | filecheck %s --check-prefix=OUT
// RUN: filecheck %s --check-prefix=ERR --strict-whitespace < %t
// RUN: not dimopt %s --split-input-file --verify-diagnostics 2>&1 | filecheck %s --check-prefix=UNMET

// ERR:      diagnostics.mlir:10:23: error: use of undeclared SSA value name
// ERR-NEXT: {{^}}  %0 = arith.addi %x, %y : i8
// ERR-NEXT: {{^}}                      ^
// UNMET:    diagnostics.mlir:10:23: error: unexpected error: use of undeclared SSA value name
func.func @broken(%x: i8) {
  %0 = arith.addi %x, %y : i8
  return
}

// -----

// A chunk that fails does not stop the next.
// OUT:   func.func private @fine
// UNMET: diagnostics.mlir:19:{{.*}}: error: expected remark "never" was not produced
func.func private @fine() // expected-remark {{never}}
