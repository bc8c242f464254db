// RUN: dimopt-run %s --input=4611686018427387904 | filecheck %s
// RUN: dimopt %s --lower-affine --check-each -o /dev/null

// The quotient would fit, but the dividend wraps once it is lowered, so the result is poison.
// CHECK: index=?
func.func @main(%x: index) -> index {
  %r = affine.apply affine_map<(d0) -> ((d0 * 2) ceildiv 5)>(%x)
  return %r : index
}
