// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      vm.global.i32 @narrow mutable 7 : i32
// CHECK-NEXT: vm.global.i64 @wide mutable init(@first) : i64
// CHECK-NEXT: func private @first() -> i64
vm.global.i32 @narrow mutable 7 : i32
vm.global.i64 @wide mutable init(@first) : i64
func private @first() -> i64

// CHECK:      func @accesses(%arg0: !iree.ptr<i64>) {
// CHECK-NEXT:   %narrow = vm.global.load.i32 @narrow : i32
// CHECK-NEXT:   vm.global.store.i32 %narrow, @narrow : i32
// CHECK-NEXT:   %wide = vm.global.load.i64 @wide : i64
// CHECK-NEXT:   vm.global.store.i64 %wide, @wide : i64
// CHECK-NEXT:   %0 = vm.global.address @narrow : !iree.ptr<i32>
// CHECK-NEXT:   %1 = vm.global.load.indirect.i32 %0 : !iree.ptr<i32> -> i32
// CHECK-NEXT:   vm.global.store.indirect.i32 %1, %0 : i32 -> !iree.ptr<i32>
// CHECK-NEXT:   %2 = vm.global.load.indirect.i64 %arg0 : !iree.ptr<i64> -> i64
// CHECK-NEXT:   vm.global.store.indirect.i64 %2, %arg0 : i64 -> !iree.ptr<i64>
// CHECK-NEXT:   return
func @accesses(%arg0: !iree.ptr<i64>) {
  %narrow = vm.global.load.i32 @narrow : i32
  vm.global.store.i32 %narrow, @narrow : i32
  %wide = vm.global.load.i64 @wide : i64
  vm.global.store.i64 %wide, @wide : i64
  %0 = vm.global.address @narrow : !iree.ptr<i32>
  %1 = vm.global.load.indirect.i32 %0 : !iree.ptr<i32> -> i32
  vm.global.store.indirect.i32 %1, %0 : i32 -> !iree.ptr<i32>
  %2 = vm.global.load.indirect.i64 %arg0 : !iree.ptr<i64> -> i64
  vm.global.store.indirect.i64 %2, %arg0 : i64 -> !iree.ptr<i64>
  return
}
