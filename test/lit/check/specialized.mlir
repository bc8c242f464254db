// RUN: dimopt %s --specialize-dims=sizes=s0:4 --check-each -o %t.static.mlir
// RUN: dimopt-check %s %t.static.mlir | filecheck %s
// RUN: sed 's/arith.addf/arith.subf/' %t.static.mlir | not dimopt-check %s - | filecheck %s --check-prefix=DIFFERS
// RUN: dimopt %s --assume-dims="dim=s0 min=4 max=4" | not dimopt-check %s - | filecheck %s --check-prefix=DIFFERS

// A specialized function is compared at its own sizes. Any other narrowing is a difference.
// CHECK:   @main: agrees
// CHECK:   only the sizes that it is specialized to were checked: axis 0 of argument 0 is 4
// DIFFERS: @main: differs
func.func @main(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %twice = arith.addf %x, %x : tensor<?x?xf32>
  return %twice : tensor<?x?xf32>
}
