// RUN: not dimopt-run %s --function=undefined --input=-1 2>&1 | filecheck %s --check-prefix=POISON
// RUN: not dimopt-run %s --function=wraps --input=4611686018427387904 2>&1 | filecheck %s --check-prefix=WRAPS
// RUN: dimopt %s --lower-affine --check-each -o /dev/null

// Each traps once it is lowered to `arith.divsi`, and so must trap as it stands.

// POISON: 'affine.apply' op uses an undefined value as a divisor
func.func @undefined(%n: index) -> index {
  %square = arith.muli %n, %n overflow<nuw> : index
  %r = affine.apply affine_map<()[s0] -> (6 ceildiv s0)>()[%square]
  return %r : index
}

// WRAPS: 'affine.apply' op meets a divisor that does not fit in an index
func.func @wraps(%n: index) -> index {
  %r = affine.apply affine_map<()[s0] -> (6 floordiv (s0 * 4))>()[%n]
  return %r : index
}
