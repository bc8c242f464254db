// RUN: dimopt %s --version-dynamic-dims=sizes=s0:0,1,3 -o %t
// RUN: dimopt-run %t --input=-1 | filecheck %s --check-prefix=NEGATIVE
// RUN: dimopt-run %t --input=0 | filecheck %s --check-prefix=ZERO

// Read as unsigned, -1 is 2^64 - 1, which leaves 1 when divided by 7. Signed ops would give 6.
// NEGATIVE: {{^}}1xi32=2
// ZERO:     {{^}}0xi32=
func.func @main(%n: index) -> tensor<?xi32> {
  %c7 = arith.constant 7 : index
  %two = arith.constant 2 : i32
  %size = arith.remui %n, %c7 : index
  %twos = tensor.splat %two[%size] : tensor<?xi32>
  return %twos : tensor<?xi32>
}
