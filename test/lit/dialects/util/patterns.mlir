// RUN: dimopt %s --canonicalize --cse --check-each | filecheck %s

util.global private @small = 3 : index
util.global private @pinned {inlining_policy = #util.inline.never} = 4 : index
util.global private @overwritten = 5 : index
util.global private mutable @counter = 6 : index
util.initializer {
  %old = util.global.load @overwritten : index
  %doubled = arith.addi %old, %old : index
  util.global.store %doubled, @overwritten : index
  %new = util.global.load @overwritten : index
  util.global.store %new, @counter : index
  util.return
}
// An initializer sees an immutable global change.
// CHECK-LABEL:   util.initializer
// CHECK-COUNT-2: util.global.load @overwritten

// CHECK-LABEL: @folds_only_what_is_certain
// CHECK-NEXT:  %c3 = arith.constant 3
// CHECK-NEXT:  util.global.load @pinned
// CHECK-NEXT:  util.global.load @overwritten
// CHECK-NEXT:  util.global.load @counter
util.func public @folds_only_what_is_certain() -> (index, index, index, index) {
  %a = util.global.load @small : index
  %b = util.global.load @pinned : index
  %c = util.global.load @overwritten : index
  %d = util.global.load @counter : index
  util.return %a, %b, %c, %d : index, index, index, index
}

// CHECK-LABEL: @immutable_loads_merge_across_a_store
// CHECK:       util.return %overwritten, %overwritten, %counter, %counter_0
util.func public @immutable_loads_merge_across_a_store(%x: index) -> (index, index, index, index) {
  %a = util.global.load @overwritten : index
  %before = util.global.load @counter : index
  util.global.store %x, @counter : index
  %b = util.global.load @overwritten : index
  %after = util.global.load @counter : index
  util.return %a, %b, %before, %after : index, index, index, index
}

// CHECK-LABEL: @through_an_address
// CHECK-NEXT:  %counter = util.global.load @counter
// CHECK-NEXT:  util.global.store %arg0, @counter
// CHECK-NEXT:  util.return %counter
util.func public @through_an_address(%x: index) -> index {
  %at = util.global.address @counter : !util.ptr<index>
  %old = util.global.load.indirect %at : !util.ptr<index> -> index
  util.global.store.indirect %x, %at : index -> !util.ptr<index>
  util.return %old : index
}

// CHECK-LABEL: @keeps_promises_and_barriers
// CHECK:       %[[KEPT:.+]] = util.assume.int %arg0<udiv = 8>
// CHECK:       %[[HIDDEN:.+]] = util.optimization_barrier %c8
// CHECK:       util.return %arg0, %c8, %[[KEPT]], %[[HIDDEN]]
util.func public @keeps_promises_and_barriers(%n: index) -> (index, index, index, index) {
  %c8 = arith.constant 8 : index
  %idle = util.assume.int %n<umin = 0, udiv = 1> : index
  %known = util.assume.int %c8<udiv = 8> : index
  %kept = util.assume.int %n<udiv = 8> : index
  %hidden = util.optimization_barrier %c8 : index
  util.return %idle, %known, %kept, %hidden : index, index, index, index
}
