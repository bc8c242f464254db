// RUN: dimopt %s --cse --canonicalize --mlir-print-ir-after-all 2>&1 | dimopt-check %s --dump=- | filecheck %s

// CHECK:      1  agrees        cse
// CHECK-NEXT: 2  agrees        canonicalize
// CHECK:      Of 2 dumps: 2 agree.
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %zero = arith.subi %a, %b : i32
  return %zero : i32
}
