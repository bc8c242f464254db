// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: @trip_counts
// CHECK: %[[ONCE:.+]] = arith.addi %arg0, %c4
// CHECK-NEXT: return %arg0, %[[ONCE]], %arg1
func.func @trip_counts(%a: index, %b: index) -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c9 = arith.constant 9 : index
  %never = scf.for %i = %c7 to %c4 step %c4 iter_args(%x = %a) -> index { scf.yield %i : index }
  %once = scf.for %i = %c4 to %c7 step %c4 iter_args(%x = %a) -> index {
    %sum = arith.addi %x, %i : index
    scf.yield %sum : index
  }
  %twice = scf.for %i = %c4 to %c9 step %c4 iter_args(%x = %a) -> index { scf.yield %b : index }
  return %never, %once, %twice : index, index, index
}

// Read as unsigned, the loop runs from 1 to 200.
// CHECK-LABEL: @unsigned_bounds
// CHECK: scf.for unsigned
func.func @unsigned_bounds(%a: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c200 = arith.constant -56 : i8
  %last = scf.for unsigned %i = %c1 to %c200 step %c1 iter_args(%x = %a) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %last : i8
}

// CHECK-LABEL: @carried_values
// CHECK: %[[R:.+]] = scf.for {{.*}} iter_args(%[[X:[^ ]+]] = %arg0) -> (f32) {
// CHECK-NEXT: %[[SQUARE:.+]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: %[[NEXT:.+]] = arith.addf %[[SQUARE]], %arg1
// CHECK-NEXT: scf.yield %[[NEXT]] : f32
// CHECK: return %arg1, %[[R]], %[[R]]
func.func @carried_values(%a: f32, %b: f32) -> (f32, f32, f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r:4 = scf.for %i = %c1 to %c4 step %c1
      iter_args(%fixed = %b, %unread = %a, %x = %a, %twin = %a) -> (f32, f32, f32, f32) {
    %square = arith.mulf %x, %twin : f32
    %next = arith.addf %square, %fixed : f32
    scf.yield %fixed, %square, %next, %next : f32, f32, f32, f32
  }
  return %r#0, %r#2, %r#3 : f32, f32, f32
}

// CHECK-LABEL: @shape_is_kept
// CHECK: %[[C4:.+]] = arith.constant 4 : index
// CHECK: %[[R:.+]] = scf.for {{.*}} iter_args(%{{.+}} = %arg0) -> (tensor<4xf32>) {
// CHECK: %[[LOOSE:.+]] = tensor.cast %[[R]]
// CHECK: return %[[LOOSE]], %[[C4]]
func.func @shape_is_kept(%t: tensor<4xf32>, %x: f32) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %loose = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%acc = %loose) -> tensor<?xf32> {
    %next = tensor.insert %x into %acc[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %r, %size : tensor<?xf32>, index
}

// CHECK-LABEL: @shape_changes
// CHECK: %[[R:.+]] = scf.for {{.*}} -> (tensor<?xf32>) {
// CHECK: tensor.dim %[[R]]
func.func @shape_changes(%t: tensor<4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %loose = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %loose) -> tensor<?xf32> {
    %next = tensor.concat dim(0) %acc, %acc : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %size : index
}

// CHECK-LABEL: @constant_choices
// CHECK-NEXT: return %arg1, %arg0, %arg1, %arg0
func.func @constant_choices(%a: f32, %b: f32) -> (f32, f32, f32, f32) {
  %false = arith.constant false
  %c2 = arith.constant 2 : index
  %if = scf.if %false -> f32 { scf.yield %a : f32 } else { scf.yield %b : f32 }
  %case = scf.index_switch %c2 -> f32 case 2 { scf.yield %a : f32 } default { scf.yield %b : f32 }
  %other = scf.index_switch %c2 -> f32 case 1 { scf.yield %a : f32 } default { scf.yield %b : f32 }
  %once = scf.execute_region -> f32 { scf.yield %a : f32 }
  return %if, %case, %other, %once : f32, f32, f32, f32
}

// CHECK-LABEL: @branches
// CHECK: %[[PICKED:.+]] = arith.select %arg0, %arg2, %arg1
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: memref.store %true, %arg3[]
// CHECK-NEXT: }
// CHECK-NEXT: return %[[PICKED]], %arg1
func.func @branches(%c: i1, %a: f32, %b: f32, %cell: memref<i1>) -> (f32, f32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r:3 = scf.if %not -> (f32, f32, f32) {
    %unused = arith.addf %a, %b : f32
    scf.yield %a, %a, %unused : f32, f32, f32
  } else {
    memref.store %c, %cell[] : memref<i1>
    scf.yield %b, %a, %a : f32, f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// CHECK-LABEL: @while_loops
// CHECK: %[[R:.+]] = scf.while (%[[I:[^ ]+]] = %c0_i8) : (i8) -> i8 {
// CHECK-NEXT: arith.cmpi slt, %[[I]], %arg0
// CHECK: return %[[R]], %arg0, %arg0
func.func @while_loops(%limit: i8) -> (i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %false = arith.constant false
  %r:3 = scf.while (%i = %c0, %end = %limit, %unread = %c0) : (i8, i8, i8) -> (i8, i8, i1) {
    %go = arith.cmpi slt, %i, %end : i8
    scf.condition(%go) %i, %end, %go : i8, i8, i1
  } do {
  ^body(%j: i8, %same: i8, %went: i1):
    %next = arith.addi %j, %c1 : i8
    scf.yield %next, %same, %j : i8, i8, i8
  }
  %never = scf.while (%x = %limit) : (i8) -> i8 {
    scf.condition(%false) %x : i8
  } do {
  ^body(%y: i8):
    scf.yield %c1 : i8
  }
  return %r#0, %r#1, %never : i8, i8, i8
}

// CHECK-LABEL: @grids
// CHECK: %[[R:.+]] = scf.forall (%[[J:[^ ,]+]]) in (4) shared_outs(%[[OUT:[^ ]+]] = %arg1) -> (tensor<4x4xf32>) {
// CHECK: tensor.parallel_insert_slice %arg0 into %[[OUT]][0, %[[J]]]
// CHECK: %[[ONE:.+]] = tensor.insert_slice %arg0 into %arg1[2, 2]
// CHECK-NEXT: return %[[R]], %arg1, %[[ONE]]
func.func @grids(%cell: tensor<1x1xf32>, %t: tensor<4x4xf32>)
    -> (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>) {
  %c4 = arith.constant 4 : index
  %r:2 = scf.forall (%i, %j) in (1, %c4) shared_outs(%out = %t, %untouched = %t)
      -> (tensor<4x4xf32>, tensor<4x4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cell into %out[%i, %j] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<4x4xf32>
    }
  }
  %one = scf.forall (%i) = (2) to (4) step (2) shared_outs(%out = %t) -> tensor<4x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cell into %out[%i, %i] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<4x4xf32>
    }
  }
  return %r#0, %r#1, %one : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>
}
