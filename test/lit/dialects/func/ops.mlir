// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s
// RUN: dimopt %s --syntax=mlir24 | filecheck %s --check-prefix=NEW

// CHECK: module @outer attributes {a.b = 1 : i64} {
module @outer attributes {a.b = 1} {
  // CHECK-NEXT: func.func private @declared(i8 {a.c}, f32) -> (i8 {a.d}, (i8) -> ())
  func.func private @declared(%x: i8 {a.c}, %y: f32) -> (i8 {a.d}, (i8) -> ())

  // CHECK-NEXT: func.func @"two words"(%arg0: i8, %arg1: f32) -> i16 attributes {no_inline} {
  func.func @"two words"(%x: i8, %y: f32) -> (i16) attributes {no_inline} {
    // CHECK-NEXT: %0:2 = call @declared(%arg0, %arg1) {no_inline} : (i8, f32) -> (i8, (i8) -> ())
    // NEW: call @declared(%arg0, %arg1) <no_inline> :
    %a, %f = func.call @declared(%x, %y) {no_inline} : (i8, f32) -> (i8, (i8) -> ())
    // CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %0#0 : i8 to i16
    %wide = builtin.unrealized_conversion_cast %a : i8 to i16
    // CHECK-NEXT: return %1 : i16
    func.return %wide : i16
  }
}
