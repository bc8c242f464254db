// RUN: dimopt %s --convert-variables-to-vm --check-each | filecheck %s
// RUN: dimopt %s --convert-variables-to-vm=index-bits=64 | filecheck %s --check-prefix=WIDE
// RUN: dimopt %s --convert-variables-to-vm --explain 2>&1 | filecheck %s --check-prefix=EXPLAIN
// RUN: dimopt %s --convert-variables-to-vm | dimopt-run - --function=casts --input=-3 | filecheck %s --check-prefix=RESULT

// CHECK:      vm.global.i32 @rows mutable -4 : i32
// CHECK-NEXT: vm.global.i32 @flag 1 : i32
// CHECK-NEXT: vm.global.i32 @byte mutable -1 : i32
// CHECK-NEXT: vm.global.i32 @unsigned_byte 255 : i32
// CHECK-NEXT: vm.global.i64 @total mutable : i64 attributes {sym_visibility = "private"}
// CHECK-NEXT: flow.variable @scale 2.000000e+00 : f32
// CHECK-NEXT: vm.global.i32 @computed init(@computed_init) : i32
// CHECK-NEXT: func private @computed_init() -> i32 {
// CHECK-NEXT:   call @first()
// CHECK-NEXT:   index_cast
// WIDE:       vm.global.i64 @rows mutable -4 : i64
// EXPLAIN:    remark: @rows is now a vm.global.i32, so each stored index is checked to fit in 32 bits
// EXPLAIN:    remark: @scale stays
hal.variable @rows mutable = -4 : index
flow.variable @flag true
flow.variable @byte mutable -1 : i8
flow.variable @unsigned_byte 255 : ui8
flow.variable @total mutable : i64 attributes {sym_visibility = "private"}
flow.variable @scale 2.0 : f32
flow.variable @computed init(@first) : index
func private @first() -> index {
  %c9 = constant 9 : index
  return %c9 : index
}

// CHECK-LABEL: @casts
// CHECK-NEXT:  %rows = vm.global.load.i32 @rows : i32
// CHECK-NEXT:  index_cast %rows : i32 to index
// CHECK:       %[[ROWS:.+]] = index_cast %{{.+}} : index to i32
// CHECK:       vm.global.store.i32 %[[ROWS]], @rows : i32
// CHECK-NEXT:  %[[BYTE:.+]] = {{.+}} %arg0 : i8 to i32
// CHECK-NEXT:  vm.global.store.i32 %[[BYTE]], @byte : i32
// CHECK-NEXT:  %byte = vm.global.load.i32 @byte : i32
// CHECK-NEXT:  trunci %byte : i32 to i8
// RESULT:      index=-4
// RESULT-NEXT: i8=-3
// RESULT-NEXT: i1=1
// RESULT-NEXT: ui8=255
// RESULT-NEXT: index=9
func @casts(%new: i8) -> (index, i8, i1, ui8, index) {
  %rows = hal.variable.load @rows : index
  %computed = flow.variable.load @computed : index
  hal.variable.store %computed, @rows : index
  %at = flow.variable.address @byte : !iree.ptr<i8>
  flow.variable.store.indirect %new, %at : i8 -> !iree.ptr<i8>
  %byte = flow.variable.load @byte : i8
  %flag = flow.variable.load @flag : i1
  %unsigned = flow.variable.load @unsigned_byte : ui8
  return %rows, %byte, %flag, %unsigned, %computed : index, i8, i1, ui8, index
}

// A pointer whose type stays the same may be passed on.
// CHECK-LABEL: func private @set
// CHECK-NEXT:  vm.global.store.indirect.i64
// CHECK:       vm.global.address @total : !iree.ptr<i64>
// CHECK:       vm.global.load.i64 @total
func private @set(%at: !iree.ptr<i64>, %x: i64) {
  flow.variable.store.indirect %x, %at : i64 -> !iree.ptr<i64>
  return
}
func @passed_on(%x: i64) -> i64 {
  %at = flow.variable.address @total : !iree.ptr<i64>
  call @set(%at, %x) : (!iree.ptr<i64>, i64) -> ()
  %back = flow.variable.load @total : i64
  return %back : i64
}
