// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      flow.variable @plain : tensor<4xf32>
// CHECK-NEXT: flow.variable @given 7 : index attributes {sym_visibility = "private"}
// CHECK-NEXT: flow.variable @computed mutable init(@first) : i32
// CHECK-NEXT: func private @first() -> i32
flow.variable @plain : tensor<4xf32>
flow.variable @given 7 : index attributes {sym_visibility = "private"}
flow.variable @computed mutable init(@first) : i32
func private @first() -> i32

// CHECK:      func @accesses() {
// CHECK-NEXT:   %0 = flow.variable.load @computed : i32
// CHECK-NEXT:   flow.variable.store %0, @computed : i32
// CHECK-NEXT:   %1 = flow.variable.address @computed : !iree.ptr<i32>
// CHECK-NEXT:   %2 = flow.variable.load.indirect %1 : !iree.ptr<i32> -> i32
// CHECK-NEXT:   flow.variable.store.indirect %2, %1 : i32 -> !iree.ptr<i32>
// CHECK-NEXT:   return
func @accesses() {
  %0 = flow.variable.load @computed : i32
  flow.variable.store %0, @computed : i32
  %1 = flow.variable.address @computed : !iree.ptr<i32>
  %2 = flow.variable.load.indirect %1 : !iree.ptr<i32> -> i32
  flow.variable.store.indirect %2, %1 : i32 -> !iree.ptr<i32>
  return
}
