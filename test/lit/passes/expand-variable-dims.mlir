// RUN: dimopt %s --split-input-file --expand-variable-dims --check-each | filecheck %s
// RUN: dimopt %s --split-input-file --expand-variable-dims --canonicalize --symbol-dce | filecheck %s --check-prefix=FOLDED
// RUN: dimopt %s --split-input-file --expand-variable-dims --explain 2>&1 | filecheck %s --check-prefix=EXPLAIN

// CHECK:      flow.variable @batch_d0 8 : index attributes {sym_visibility = "private"}
// CHECK-NEXT: flow.variable @batch_d1 mutable 0 : index{{$}}
// CHECK-NEXT: func @exchange
// CHECK-NEXT:   %[[OLD:.+]] = flow.variable.load @batch_d1 : index
// CHECK-NEXT:   shapex.make_ranked_shape %[[OLD]]
// CHECK-NEXT:   %[[NEW:.+]] = shapex.make_ranked_shape %arg0
// CHECK-NEXT:   %[[SIZE:.+]] = shapex.ranked_dim %[[NEW]][1]
// CHECK-NEXT:   flow.variable.store %[[SIZE]], @batch_d1 : index
// FOLDED-NOT:  @batch_d0
// FOLDED:      func @exchange
// FOLDED-NEXT:   %c8 = constant 8 : index
// FOLDED-NEXT:   %[[OLD:.+]] = flow.variable.load @batch_d1
// FOLDED-NEXT:   flow.variable.store %arg0, @batch_d1
// FOLDED-NEXT:   return %c8, %[[OLD]]
// EXPLAIN: remark: the dims of @batch are now in @batch_d0, @batch_d1 (loads: 1, stores: 1)
!Shape = !shapex.ranked_shape<[8,?]>
flow.variable @batch mutable : !Shape
func @exchange(%n: index) -> (index, index) {
  %old = flow.variable.load @batch : !Shape
  %new = shapex.make_ranked_shape %n : (index) -> !Shape
  flow.variable.store %new, @batch : !Shape
  %dims:2 = shapex.ranked_dims %old : !Shape -> index, index
  return %dims#0, %dims#1 : index, index
}

// -----

// A name that is taken is avoided, and an address is followed.
// CHECK:      hal.variable @size_d0 = 1.000000e+00 : f32
// CHECK-NEXT: hal.variable @size_d0_0 mutable = 0 : index
// CHECK-NOT:  variable.address
// CHECK:      hal.variable.store %{{.+}}, @size_d0_0
// CHECK-NEXT: hal.variable.load @size_d0_0
!Shape = !shapex.ranked_shape<[?]>
hal.variable @size_d0 = 1.0 : f32
hal.variable @size mutable : !Shape
func @by_address(%n: index) -> index {
  %at = hal.variable.address @size : !iree.ptr<!Shape>
  %new = shapex.make_ranked_shape %n : (index) -> !Shape
  hal.variable.store.indirect %new, %at : !Shape -> !iree.ptr<!Shape>
  %back = hal.variable.load.indirect %at : !iree.ptr<!Shape> -> !Shape
  %size = shapex.ranked_dim %back[0] : !Shape -> index
  return %size : index
}

// -----

// An initializer still runs exactly once, even where all dims are static.
// CHECK:      flow.variable @grid_d0 mutable 0 : index
// CHECK-NEXT: flow.variable @grid_d1 mutable init(@grid_d1_init) : index
// CHECK-NEXT: func private @grid_d1_init() -> index {
// CHECK-NEXT:   %[[SHAPE:.+]] = call @first_grid()
// CHECK-NEXT:   %[[ROWS:.+]] = shapex.ranked_dim %[[SHAPE]][0]
// CHECK-NEXT:   flow.variable.store %[[ROWS]], @grid_d0
// CHECK-NEXT:   %[[COLUMNS:.+]] = shapex.ranked_dim %[[SHAPE]][1]
// CHECK-NEXT:   return %[[COLUMNS]]
// CHECK:      flow.variable @fixed_effects init(@fixed_effects_init)
// CHECK:        call @first_fixed()
// FOLDED:     flow.variable @fixed_effects
flow.variable @calls mutable 0 : index
flow.variable @grid init(@first_grid) : !shapex.ranked_shape<[?,?]>
flow.variable @fixed init(@first_fixed) : !shapex.ranked_shape<[2]>
func private @count() -> index {
  %c1 = constant 1 : index
  %old = flow.variable.load @calls : index
  %new = addi %old, %c1 : index
  flow.variable.store %new, @calls : index
  return %new : index
}
func private @first_grid() -> !shapex.ranked_shape<[?,?]> {
  %rows = call @count() : () -> index
  %columns = call @count() : () -> index
  %shape = shapex.make_ranked_shape %rows, %columns : (index, index) -> !shapex.ranked_shape<[?,?]>
  return %shape : !shapex.ranked_shape<[?,?]>
}
func private @first_fixed() -> !shapex.ranked_shape<[2]> {
  %unused = call @count() : () -> index
  %shape = shapex.const_ranked_shape : !shapex.ranked_shape<[2]>
  return %shape : !shapex.ranked_shape<[2]>
}
func @initialized() -> (index, index, index) {
  %shape = flow.variable.load @grid : !shapex.ranked_shape<[?,?]>
  %dims:2 = shapex.ranked_dims %shape : !shapex.ranked_shape<[?,?]> -> index, index
  %calls = flow.variable.load @calls : index
  return %dims#0, %dims#1, %calls : index, index, index
}

// -----

// CHECK:      util.global private mutable @state : tensor<2x?xf32>
// CHECK-NEXT: util.global private mutable @state__d1 = 3 : index
// CHECK-NEXT: util.global private @table : tensor<?xi32> =
// CHECK-NEXT: util.global private @table__d0 = 2 : index
// CHECK-NEXT: util.global private @late : tensor<?xi32>
// CHECK-NEXT: util.global private @late__d0 : index
// CHECK-NEXT: util.global private @static : tensor<4xf32>
// CHECK-NEXT: util.initializer
// CHECK:        util.global.store %c5, @late__d0
util.global private mutable @state : tensor<2x?xf32> = dense<1.0> : tensor<2x3xf32>
util.global private @table : tensor<?xi32> = dense<[1, 2]> : tensor<2xi32>
util.global private @late : tensor<?xi32>
util.global private @static : tensor<4xf32>
util.initializer {
  %c5 = arith.constant 5 : index
  %seven = arith.constant 7 : i32
  %sevens = tensor.splat %seven[%c5] : tensor<?xi32>
  util.global.store %sevens, @late : tensor<?xi32>
  util.return
}

// CHECK-LABEL: @swap
// CHECK:       %[[OLD:.+]] = util.global.load.indirect
// CHECK-NEXT:  %state__d1 = util.global.load @state__d1
// CHECK-NEXT:  %[[TIED:.+]] = flow.tensor.tie_shape %[[OLD]] : tensor<2x?xf32>{%state__d1}
// CHECK-NEXT:  util.global.store.indirect %arg0
// CHECK:       %[[SIZE:.+]] = tensor.dim %arg0
// CHECK-NEXT:  util.global.store %[[SIZE]], @state__d1
// CHECK:       util.return %[[TIED]]
util.func public @swap(%new: tensor<2x?xf32>) -> (tensor<2x?xf32>, tensor<2x?xf32>) {
  %at = util.global.address @state : !util.ptr<tensor<2x?xf32>>
  %old = util.global.load.indirect %at : !util.ptr<tensor<2x?xf32>> -> tensor<2x?xf32>
  util.global.store.indirect %new, %at : tensor<2x?xf32> -> !util.ptr<tensor<2x?xf32>>
  %now = util.global.load @state : tensor<2x?xf32>
  util.return %old, %now : tensor<2x?xf32>, tensor<2x?xf32>
}

// FOLDED-NOT:  @table
// FOLDED:      @sizes
// FOLDED-NEXT: %c2 = arith.constant 2
// FOLDED-NEXT: %late__d0 = util.global.load @late__d0
// FOLDED-NEXT: util.return %c2, %late__d0
util.func public @sizes() -> (index, index) {
  %c0 = arith.constant 0 : index
  %table = util.global.load @table : tensor<?xi32>
  %late = util.global.load @late : tensor<?xi32>
  %a = tensor.dim %table, %c0 : tensor<?xi32>
  %b = tensor.dim %late, %c0 : tensor<?xi32>
  util.return %a, %b : index, index
}

// -----

// A write from outside the module would not update a variable that held its size.
// FOLDED-LABEL: util.global public mutable @shared
// FOLDED-NEXT:  util.func public @size_of_shared
// FOLDED:       tensor.dim
util.global public mutable @shared : tensor<?xf32>
util.func public @size_of_shared() -> index {
  %c0 = arith.constant 0 : index
  %t = util.global.load @shared : tensor<?xf32>
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  util.return %n : index
}
