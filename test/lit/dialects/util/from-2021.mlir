// RUN: dimopt %s --syntax=mlir22 | filecheck %s

// CHECK:      util.global private @given = 7 : index
// CHECK-NEXT: util.global public mutable @computed : i32
// CHECK-NEXT: util.initializer {
// CHECK-NEXT:   %[[FIRST:.+]] = func.call @first() : () -> i32
// CHECK-NEXT:   util.global.store %[[FIRST]], @computed : i32
hal.variable @given = 7 : index attributes {sym_visibility = "private"}
flow.variable @computed mutable init(@first) : i32
func private @first() -> i32

// CHECK-LABEL: func.func @accesses
// CHECK-NEXT:  util.global.load @computed : i32
// CHECK-NEXT:  util.global.store %computed, @computed : i32
// CHECK-NEXT:  util.global.address @computed : !util.ptr<i32>
// CHECK-NEXT:  util.global.load.indirect
// CHECK-NEXT:  util.global.store.indirect
func @accesses() {
  %old = flow.variable.load @computed : i32
  flow.variable.store %old, @computed : i32
  %at = flow.variable.address @computed : !iree.ptr<i32>
  %again = flow.variable.load.indirect %at : !iree.ptr<i32> -> i32
  flow.variable.store.indirect %again, %at : i32 -> !iree.ptr<i32>
  return
}
