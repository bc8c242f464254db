// RUN: dimopt %s --canonicalize --mlir-print-debuginfo | dimopt --mlir-print-debuginfo --mlir-print-local-scope | filecheck %s

// A new op takes the location of the one it replaces, and an alias may come after its use.
// CHECK: func.func @main(%arg0: i8 loc("model.py":1:1))
// CHECK: arith.constant 3 : i8 loc("add"("model.py":7:2))
// CHECK: arith.addi %arg0, %c3_i8 : i8 loc("add"("model.py":7:2))
// CHECK: return %0 : i8 loc("{{.*}}locations.mlir":13:3)
func.func @main(%x: i8 loc("model.py":1:1)) -> i8 {
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %a = arith.addi %x, %c1 : i8
  %b = arith.addi %a, %c2 : i8 loc(#named)
  return %b : i8
}
#line = loc("model.py":7:2)
#named = loc("add"(#line))
