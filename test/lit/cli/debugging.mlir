// RUN: dimopt %s --cse --canonicalize --cse --mlir-print-ir-after-change --mlir-print-ir-module-scope --dump-pass-pipeline --mlir-pass-statistics --explain --run-reproducer -o %t 2> %t.dump
// RUN: filecheck %s < %t.dump
// RUN: dimopt %t.dump --split-input-file | filecheck %s --check-prefix=AGAIN
// RUN: rm -rf %t.tree && dimopt %s --cse --canonicalize --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%t.tree -o %t
// RUN: filecheck %s --check-prefix=TREE < %t.tree/builtin_module_no-symbol-name/1_canonicalize.mlir
// RUN: not dimopt %s --cse --transform-interpreter --mlir-print-ir-after-failure 2>&1 | filecheck %s --check-prefix=FAILED
// RUN: dimopt %s --load-plugin=%S/Inputs/invalidating_pass.py --invalidate --verify-each=false | filecheck %s --check-prefix=INVALID
// RUN: not dimopt %s --load-plugin=%S/Inputs/invalidating_pass.py --invalidate --verify-each --mlir-print-ir-after-failure --reproducer=%t.tree 2>&1 | filecheck %s --check-prefixes=INVALID,CRASH
// RUN: not dimopt %t.tree/crash.mlir --load-plugin=%S/Inputs/invalidating_pass.py --run-reproducer 2>&1 | filecheck %s --check-prefix=CRASH
// RUN: not dimopt %t --run-reproducer 2>&1 | filecheck %s --check-prefix=NONE

// CHECK:      Pass Manager with 5 passes:
// CHECK-NEXT: builtin.module(
// CHECK-NEXT:   func.func(
// CHECK-NEXT:     strip-debuginfo,
// CHECK-NEXT:     cse
// CHECK-NEXT:   ),
// CHECK-NEXT:   cse,
// CHECK:      IR Dump After StripDebuginfo
// CHECK-NOT:  IR Dump After Cse
// CHECK:      IR Dump After Canonicalize
// CHECK-NOT:  IR Dump
// CHECK:      remark: canonicalize:
// CHECK:      Pass statistics report
// CHECK:      {{^}}canonicalize
// CHECK-NEXT:   (S) 1 dead code
// CHECK-NEXT:   (S) 1 fold arith.addi

// AGAIN-COUNT-2: func.func @main

// TREE: IR Dump After Canonicalize (canonicalize)
// TREE: return %arg0

// FAILED-NOT: IR Dump After Cse
// FAILED:     IR Dump After TransformInterpreter Failed (transform-interpreter)

// INVALID: "func.return"() : () -> ()
// CRASH:   the pass 'invalidate' made invalid IR
// NONE:    error: this is no reproducer
func.func @main(%x: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %0 = arith.addi %x, %c0 : i8
  return %0 : i8
}

{-#
  external_resources: {
    mlir_reproducer: {pipeline: "builtin.module(func.func(strip-debuginfo, cse))", verify_each: true}
  }
#-}
