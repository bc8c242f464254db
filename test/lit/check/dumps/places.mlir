// RUN: sed -n 's/^.. LOG: //p' %s > %t.log
// RUN: not dimopt-check %s --dump=%t.log | filecheck %s

module @a {
  func.func @twin() -> i32 {
    %0 = "ours.one"() : () -> i32
    return %0 : i32
  }
}
module @b {
  func.func @twin() -> i32 {
    %0 = arith.constant 2 : i32
    return %0 : i32
  }
}

// CHECK: 1  not checked   first on @twin: it could be any of 2 ops in the module; dump with --mlir-print-ir-module-scope
// LOG: // -----// IR Dump After First (first) //----- //
// LOG: func.func @twin() -> i32 {
// LOG:   %0 = arith.constant 2 : i32
// LOG:   return %0 : i32
// LOG: }

// The input cannot be run, but what the pass makes of it can, and is the reference from then on.
// CHECK: 2  not checked   second on @a: before, it cannot be run
// LOG: // -----// IR Dump After Second (second) //----- //
// LOG: module @a {
// LOG:   func.func @twin() -> i32 {
// LOG:     %0 = arith.constant 1 : i32
// LOG:     return %0 : i32
// LOG:   }
// LOG: }

// CHECK: 3  differs       third on @a: @a::twin: result 0
// LOG: // *** IR Dump After third ***
// LOG: module @a {
// LOG:   func.func @twin() -> i32 {
// LOG:     %0 = arith.constant 2 : i32
// LOG:     return %0 : i32
// LOG:   }
// LOG: }
