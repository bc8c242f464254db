// RUN: not dimopt-run %s --input=-8 --input=-1 2>&1 | filecheck %s

// Poison may be refined to the least integer, as `canonicalize` does here, so this must trap.
// CHECK: error: 'arith.ceildivsi' op divides an undefined value by -1
func.func @main(%x: i4, %by: i4) -> i4 {
  %square = arith.muli %x, %x overflow<nsw, nuw> : i4
  %same = arith.divui %square, %x : i4
  %r = arith.ceildivsi %same, %by : i4
  return %r : i4
}
