// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      hal.variable @plain : tensor<4xf32>
// CHECK-NEXT: hal.variable @given = 7 : index attributes {sym_visibility = "private"}
// CHECK-NEXT: hal.variable @computed mutable init(@first) : i32
// CHECK-NEXT: func private @first() -> i32
hal.variable @plain : tensor<4xf32>
hal.variable @given = 7 : index attributes {sym_visibility = "private"}
hal.variable @computed mutable init(@first) : i32
func private @first() -> i32

// CHECK:      func @accesses() {
// CHECK-NEXT:   %0 = hal.variable.load @computed : i32
// CHECK-NEXT:   hal.variable.store %0, @computed : i32
// CHECK-NEXT:   %1 = hal.variable.address @computed : !iree.ptr<i32>
// CHECK-NEXT:   %2 = hal.variable.load.indirect %1 : !iree.ptr<i32> -> i32
// CHECK-NEXT:   hal.variable.store.indirect %2, %1 : i32 -> !iree.ptr<i32>
// CHECK-NEXT:   return
func @accesses() {
  %0 = hal.variable.load @computed : i32
  hal.variable.store %0, @computed : i32
  %1 = hal.variable.address @computed : !iree.ptr<i32>
  %2 = hal.variable.load.indirect %1 : !iree.ptr<i32> -> i32
  hal.variable.store.indirect %2, %1 : i32 -> !iree.ptr<i32>
  return
}
