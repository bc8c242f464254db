// RUN: dimopt %s --int-range-optimizations --check-each --check-facts | filecheck %s
// RUN: dimopt %s --simplify-bounds --check-each | filecheck %s

// Poison that is discarded is harmless, so it says nothing of what it was computed from.

// Where %p is not poison, %t is 4 and so %x is at most 4. But nothing needs %t.
// CHECK-LABEL: func.func @congruence_of_poison
// CHECK:       %[[B:.+]] = arith.cmpi
// CHECK:       return %[[B]]
func.func @congruence_of_poison(%a: i8) -> i1 {
  %c4 = arith.constant 4 : i8
  %c15 = arith.constant 15 : i8
  %c16 = arith.constant 16 : i8
  %x = arith.andi %a, %c15 : i8
  %r = arith.remui %x, %c16 : i8
  %p = arith.subi %c4, %r overflow<nuw> : i8
  %t = arith.addi %x, %p : i8
  %b = arith.cmpi sle, %x, %c4 : i8
  return %b : i1
}

// The start is poison for %x above 27, and the loop overwrites it.
// CHECK-LABEL: func.func @overwritten_start
// CHECK:       %[[B:.+]] = arith.cmpi
// CHECK:       return %[[B]]
func.func @overwritten_start(%x: i8, %n: i8) -> i1 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %c27 = arith.constant 27 : i8
  %c100 = arith.constant 100 : i8
  %start = arith.addi %x, %c100 overflow<nsw> : i8
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %start) -> i8 : i8 {
    %new = arith.minsi %n, %c27 : i8
    scf.yield %new : i8
  }
  %with_27 = arith.maxsi %r, %c27 : i8
  %with_x = arith.maxsi %r, %x : i8
  %b = arith.cmpi sle, %with_x, %with_27 : i8
  return %b : i1
}

// The map ignores the operand that may be poison.
// CHECK-LABEL: func.func @ignored_operand
// CHECK:       %[[B:.+]] = arith.cmpi
// CHECK:       return %[[B]]
func.func @ignored_operand(%x: index) -> i1 {
  %c4 = arith.constant 4 : index
  %c15 = arith.constant 15 : index
  %small = arith.andi %x, %c15 : index
  %poison = arith.subi %c4, %small overflow<nuw> : index
  %same = affine.apply affine_map<(d0, d1) -> (d0)>(%small, %poison)
  %b = arith.cmpi sle, %same, %c4 : index
  return %b : i1
}

// An outer bound is a promise, to the interpreter as to the bounds.
// CHECK-LABEL: func.func @outer_bounds
func.func @outer_bounds(%x: index, %y: index) -> (i1, i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %digits:2 = affine.delinearize_index %x into (4, 2) : index, index
  %joined = affine.linearize_index disjoint [%y, %c0] by (4, 2) : index
  %a = arith.cmpi slt, %digits#0, %c4 : index
  %b = arith.cmpi slt, %joined, %c8 : index
  return %a, %b : i1, i1
}
