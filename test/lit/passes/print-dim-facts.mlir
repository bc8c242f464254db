// RUN: dimopt %s --print-dim-facts --print-dim-facts | filecheck %s
// RUN: dimopt %s --print-dim-facts --explain -o /dev/null 2>&1 | filecheck %s --check-prefix=WHY

// CHECK:      func.func @main(%arg0: index, %arg1: tensor<?xf32>) -> tensor<4x?x?xf32> attributes {dimopt.facts = ["argument 1 axis 0: unknown"], dimopt.shapes = ["argument 1 s1"]} {
// CHECK-NEXT:   %0 = util.assume.int %arg0<umin = 16, umax = 4080, udiv = 32> : index
// CHECK-NEXT:   %c3 = arith.constant 3 : index
// CHECK-NEXT:   %1 = arith.muli %0, %c3 : index
// CHECK-NEXT:   %2 = tensor.empty(%0, %1) {dimopt.facts = ["axis 1: a multiple of 32 in [32, 4064]", "axis 2: a multiple of 96 in [96, 12192]"], dimopt.shapes = ["4xs0x(3*s0)"]} : tensor<4x?x?xf32>
// CHECK-NEXT:   %3 = arith.addf %2, %2 {dimopt.facts

// WHY: remark: s1 (argument 1 axis 0): unknown
// WHY: remark: s0 (axis 1): a multiple of 32 in [32, 4064] (from line 15)
// WHY: remark: 3*s0 (axis 2): a multiple of 96 in [96, 12192] (from line 17)
func.func @main(%x: index, %unused: tensor<?xf32>) -> tensor<4x?x?xf32> {
  %n = util.assume.int %x<umin = 16, umax = 4080, udiv = 32> : index
  %c3 = arith.constant 3 : index
  %thrice = arith.muli %n, %c3 : index
  %t = tensor.empty(%n, %thrice) : tensor<4x?x?xf32>
  // Each size is explained once. WHY-NOT: remark
  %same = arith.addf %t, %t : tensor<4x?x?xf32>
  return %same : tensor<4x?x?xf32>
}
