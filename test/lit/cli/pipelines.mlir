// RUN: dimopt %s -cse | filecheck %s --check-prefixes=TOP,NESTED
// RUN: dimopt %s --pass-pipeline='builtin.module(func.func(cse, canonicalize{ top-down=true max-iterations=10}))' | filecheck %s --check-prefixes=TOP,KEPT
// RUN: dimopt --pass-pipeline 'any(builtin.module(any(block-dynamic-dims{max-factor=8 reductions=false}, cse)))' < %s | filecheck %s --check-prefixes=SKIPPED,NESTED
// RUN: dimopt %s --pass-pipeline='builtin.module(util.func(cse))' -o %t 2>&1 | filecheck %s --check-prefix=IDLE
// RUN: dimopt %s --canonicalize --pass-pipeline=cse --mlir-print-ir-after-all --mlir-print-ir-before=cse -o %t 2> %t.dump
// RUN: filecheck %s --check-prefix=DUMP < %t.dump
// RUN: dimopt %t.dump --split-input-file --mlir-timing 2>&1 | filecheck %s --check-prefix=TIMING

// IDLE: dimopt: no pass of the pipeline found an op to run on

// DUMP: // -----// IR Dump After Canonicalize (canonicalize) //----- //
// DUMP: // -----// IR Dump Before Cse (cse) //----- //
// DUMP: // -----// IR Dump After Cse (cse) //----- //

// TIMING-COUNT-3: func.func @top
// TIMING: read
// TIMING: (100.0%) Total

// TOP:          func.func @top
// TOP-NEXT:     return
// SKIPPED:      func.func @top
// SKIPPED-NEXT: arith.constant
func.func @top() {
  %unused = arith.constant 1 : i8
  return
}

// NESTED:      func.func @nested
// NESTED-NEXT: return
// KEPT:        func.func @nested
// KEPT-NEXT:   arith.constant
module {
  func.func @nested() {
    %unused = arith.constant 1 : i8
    return
  }
}
