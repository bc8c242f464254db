// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      util.global public @answer = 42 : i32
// CHECK-NEXT: util.global private mutable @state : tensor<?xf32> = dense<1.000000e+00> : tensor<2xf32>
// CHECK-NEXT: util.global private @weights {inlining_policy = #util.inline.never} : tensor<4xf32>
util.global public @answer = 42 : i32
util.global private mutable @state : tensor<?xf32> = dense<1.000000e+00> : tensor<2xf32>
util.global private @weights {inlining_policy = #util.inline.never} : tensor<4xf32>

// CHECK:      util.initializer attributes {some.mark} {
// CHECK-NEXT:   %0 = util.unfoldable_constant dense<2.000000e+00> : tensor<4xf32>
// CHECK-NEXT:   util.global.store %0, @weights : tensor<4xf32>
// CHECK-NEXT:   util.return
util.initializer attributes {some.mark} {
  %0 = util.unfoldable_constant dense<2.000000e+00> : tensor<4xf32>
  util.global.store %0, @weights : tensor<4xf32>
  util.return
}

// CHECK:      util.func private @in_place(%arg0: tensor<4xf32> {some.mark}, %arg1: i32) -> (%arg0, i32 {some.mark})
// CHECK-NEXT: util.func private @recast(%arg0: tensor<4xf32>) -> %arg0 as tensor<?xf32>
util.func private @in_place(%arg0: tensor<4xf32> {some.mark}, %arg1: i32) -> (%arg0, i32 {some.mark})
util.func private @recast(%arg0: tensor<4xf32>) -> %arg0 as tensor<?xf32>

// CHECK:      util.func public @calls(%arg0: tensor<4xf32>, %arg1: i32) -> tensor<?xf32> {
// CHECK-NEXT:   %0:2 = util.call @in_place(%arg0, %arg1) : (tensor<4xf32>, i32) -> (%arg0, i32)
// CHECK-NEXT:   %1 = util.call @recast(%0#0) : (tensor<4xf32>) -> %0#0 as tensor<?xf32>
// CHECK-NEXT:   util.return %1 : tensor<?xf32>
util.func public @calls(%arg0: tensor<4xf32>, %arg1: i32) -> tensor<?xf32> {
  %0:2 = util.call @in_place(%arg0, %arg1) : (tensor<4xf32>, i32) -> (%arg0, i32)
  %1 = util.call @recast(%0#0) : (tensor<4xf32>) -> %0#0 as tensor<?xf32>
  util.return %1 : tensor<?xf32>
}

// CHECK:      util.func public @accesses() {
// CHECK-NEXT:   %answer = util.global.load immutable @answer : i32
// CHECK-NEXT:   %ptr_state = util.global.address @state : !util.ptr<tensor<?xf32>>
// CHECK-NEXT:   %0 = util.global.load.indirect %ptr_state : !util.ptr<tensor<?xf32>> -> tensor<?xf32>
// CHECK-NEXT:   util.global.store.indirect %0, %ptr_state : tensor<?xf32> -> !util.ptr<tensor<?xf32>>
// CHECK-NEXT:   util.return
util.func public @accesses() {
  %answer = util.global.load immutable @answer : i32
  %ptr_state = util.global.address @state : !util.ptr<tensor<?xf32>>
  %0 = util.global.load.indirect %ptr_state : !util.ptr<tensor<?xf32>> -> tensor<?xf32>
  util.global.store.indirect %0, %ptr_state : tensor<?xf32> -> !util.ptr<tensor<?xf32>>
  util.return
}

// CHECK:      util.func public @hints(%arg0: index, %arg1: i32) {
// CHECK-NEXT:   %0 = util.assume.int %arg0<umin = 16, umax = 18446744073709551615, udiv = 16> : index
// CHECK-NEXT:   %1:2 = util.assume.int
// CHECK-NEXT:       %arg0[<umax = 0>, <umin = 4, udiv = 4>],
// CHECK-NEXT:       %arg1<>
// CHECK-NEXT:     : index, i32
// CHECK-NEXT:   %2:2 = util.optimization_barrier %arg0, %arg1 : index, i32
// CHECK-NEXT:   %3 = util.null : !hal.fence
// CHECK-NEXT:   util.return
util.func public @hints(%arg0: index, %arg1: i32) {
  %0 = util.assume.int %arg0<umin = 16, umax = 18446744073709551615, udiv = 16> : index
  %1:2 = util.assume.int
      %arg0[<umax = 0>, <umin = 4, udiv = 4>],
      %arg1<>
    : index, i32
  %2:2 = util.optimization_barrier %arg0, %arg1 : index, i32
  %3 = util.null : !hal.fence
  util.return
}
