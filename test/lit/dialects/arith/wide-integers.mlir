// RUN: dimopt %s --canonicalize | filecheck %s

// Arithmetic on millions of bits is left for the program to do.
// CHECK: arith.divui
// CHECK: math.ipowi
func.func @f() -> i16777215 {
  %all = arith.constant -1 : i16777215
  %three = arith.constant 3 : i16777215
  %third = arith.divui %all, %three : i16777215
  %power = math.ipowi %all, %three : i16777215
  %sum = arith.addi %third, %power : i16777215
  return %sum : i16777215
}
