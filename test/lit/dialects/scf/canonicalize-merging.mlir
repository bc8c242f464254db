// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @nested
// CHECK:       %[[BOTH:.+]] = arith.andi %arg0, %{{.+}} : i1
// CHECK-NEXT:  scf.if %[[BOTH]]
// CHECK-NOT:   scf.if
func.func @nested(%a: i1, %x: i8, %y: i8) -> i8 {
  %b = arith.cmpi slt, %x, %y : i8
  %0 = scf.if %a -> i8 {
    %1 = scf.if %b -> i8 {
      %2 = arith.muli %x, %y : i8
      scf.yield %2 : i8
    } else {
      scf.yield %y : i8
    }
    scf.yield %1 : i8
  } else {
    scf.yield %y : i8
  }
  return %0 : i8
}

// The sum is poison unless `%small` holds, so a branch on both conditions would be undefined.
// CHECK-LABEL:   func.func @inner_condition_is_guarded
// CHECK-COUNT-2: scf.if
func.func @inner_condition_is_guarded(%x: i8, %m: memref<i8>) {
  %c100 = arith.constant 100 : i8
  %c0 = arith.constant 0 : i8
  %small = arith.cmpi sle, %x, %c0 : i8
  %sum = arith.addi %x, %c100 overflow<nsw> : i8
  %positive = arith.cmpi sgt, %sum, %c0 : i8
  scf.if %small {
    scf.if %positive {
      memref.store %sum, %m[] : memref<i8>
    }
  }
  return
}

// CHECK-LABEL: func.func @neighbours
// CHECK-NEXT:  scf.if %arg0 -> (i8) {
// CHECK-NEXT:    %[[SQUARE:.+]] = arith.muli
// CHECK-NEXT:    scf.yield %[[SQUARE]]
// CHECK-NEXT:  } else {
// CHECK-NEXT:    %[[TWICE:.+]] = arith.addi
// CHECK-NEXT:    memref.store %[[TWICE]]
// CHECK-NOT:   scf.if
func.func @neighbours(%c: i1, %x: i8, %m: memref<i8>) -> i8 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %c -> i8 {
    %1 = arith.muli %x, %x : i8
    scf.yield %1 : i8
  } else {
    %1 = arith.addi %x, %x : i8
    scf.yield %1 : i8
  }
  scf.if %not {
    memref.store %0, %m[] : memref<i8>
  }
  return %0 : i8
}

// CHECK-LABEL: func.func @while_knows_its_condition
// CHECK:       scf.while (%{{.+}} = %{{.+}}) : (i8) -> i8 {
// CHECK:       } do {
// CHECK-NEXT:  ^bb0(%[[I:.+]]: i8):
// CHECK-NEXT:    arith.addi %[[I]], %c3_i8
func.func @while_knows_its_condition(%n: i4) -> (i8, i8) {
  %c0 = arith.constant 0 : i8
  %c3 = arith.constant 3 : i8
  %end = arith.extui %n : i4 to i8
  %0:3 = scf.while (%i = %c0) : (i8) -> (i8, i8, i1) {
    %more = arith.cmpi slt, %i, %end : i8
    scf.condition(%more) %i, %i, %more : i8, i8, i1
  } do {
  ^bb0(%i: i8, %again: i8, %more: i1):
    %done = arith.cmpi sge, %again, %end : i8
    %1 = arith.select %done, %c0, %c3 : i8
    %2 = arith.select %more, %1, %c0 : i8
    %3 = arith.addi %i, %2 : i8
    scf.yield %3 : i8
  }
  return %0#0, %0#1 : i8, i8
}

// CHECK-LABEL: func.func @while_in_another_order
// CHECK:       %[[R:.+]]:2 = scf.while {{.+}} : (i4, i8) -> (i4, i8)
// CHECK:       return %[[R]]#1, %[[R]]#0
func.func @while_in_another_order(%n: i4, %x: i8) -> (i8, i4) {
  %c1 = arith.constant 1 : i4
  %0:2 = scf.while (%i = %n, %y = %x) : (i4, i8) -> (i8, i4) {
    %more = arith.cmpi ugt, %i, %c1 : i4
    scf.condition(%more) %y, %i : i8, i4
  } do {
  ^bb0(%y: i8, %i: i4):
    %1 = arith.subi %i, %c1 : i4
    %2 = arith.addi %y, %y : i8
    scf.yield %1, %2 : i4, i8
  }
  return %0#0, %0#1 : i8, i4
}

// CHECK-LABEL: func.func @guarded_step
// CHECK-NOT:   scf.if
// CHECK:       } do {
// CHECK:         arith.subi
func.func @guarded_step(%n: i4) -> i4 {
  %c1 = arith.constant 1 : i4
  %0 = scf.while (%i = %n) : (i4) -> i4 {
    %more = arith.cmpi ugt, %i, %c1 : i4
    %half = arith.shrui %i, %c1 : i4
    %1 = scf.if %more -> i4 {
      %2 = arith.subi %i, %half : i4
      scf.yield %2 : i4
    } else {
      scf.yield %i : i4
    }
    scf.condition(%more) %1 : i4
  } do {
  ^bb0(%i: i4):
    scf.yield %i : i4
  }
  return %0 : i4
}

// `%a` and `%b` trade equal values. `%d` takes the value of `%e`, which changes.
// CHECK-LABEL: func.func @trading_places
// CHECK:       %[[R:.+]]:2 = scf.for
// CHECK:       return %arg0, %arg0, %[[R]]#0
func.func @trading_places(%x: i8) -> (i8, i8, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0:4 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %x, %d = %x, %e = %x) -> (i8, i8, i8, i8) {
    %1 = arith.addi %e, %e : i8
    scf.yield %b, %a, %e, %1 : i8, i8, i8, i8
  }
  return %0#0, %0#1, %0#2 : i8, i8, i8
}

// Without `nsw` the upper bound may wrap, and the loop then has no trip.
// CHECK-LABEL: func.func @one_past_the_start
// CHECK:       %[[ONCE:.+]] = arith.muli %arg0, %arg0
// CHECK-NEXT:  scf.for {{.+}} iter_args(%{{.+}} = %[[ONCE]])
func.func @one_past_the_start(%x: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %safe = arith.addi %x, %c2 overflow<nsw> : i8
  %wraps = arith.addi %x, %c2 : i8
  %0 = scf.for %i = %x to %safe step %c2 iter_args(%y = %x) -> i8 : i8 {
    %1 = arith.muli %y, %i : i8
    scf.yield %1 : i8
  }
  %2 = scf.for %i = %x to %wraps step %c2 iter_args(%y = %0) -> i8 : i8 {
    %1 = arith.muli %y, %i : i8
    scf.yield %1 : i8
  }
  return %2 : i8
}

// CHECK-LABEL: func.func @mapped_forall
// CHECK:       scf.forall {{.+}} -> (tensor<4xi8>)
// CHECK:       tensor.parallel_insert_slice %arg0 into %{{.+}}[2] [1] [1] : tensor<1xi8> into tensor<4xi8>
// CHECK:       tensor.cast
func.func @mapped_forall(%x: tensor<1xi8>, %out: tensor<4xi8>) -> tensor<?xi8> {
  %vague = tensor.cast %out : tensor<4xi8> to tensor<?xi8>
  %0 = scf.forall (%i) = (2) to (3) step (4) shared_outs(%shared = %vague) -> tensor<?xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %shared[%i] [1] [1] : tensor<1xi8> into tensor<?xi8>
    }
  } {mapping = [#gpu.thread<x>]}
  return %0 : tensor<?xi8>
}

// Once the blocks are in the function, each knows which way the branch went.
// CHECK-LABEL: func.func @region_with_branches
// CHECK-NOT:   scf.execute_region
// CHECK:       cf.cond_br %arg0
// CHECK:       arith.addi %arg1, %c1_i8
// CHECK:       ^bb{{.+}}(%[[R:.+]]: i8):
// CHECK-NEXT:  return %[[R]]
func.func @region_with_branches(%c: i1, %x: i8) -> i8 {
  %0 = scf.execute_region -> i8 {
    cf.cond_br %c, ^yes, ^no
  ^yes:
    %one = arith.extui %c : i1 to i8
    %1 = arith.addi %x, %one : i8
    scf.yield %1 : i8
  ^no:
    %2 = arith.muli %x, %x : i8
    scf.yield %2 : i8
  }
  return %0 : i8
}

// CHECK-LABEL: func.func @last_trip_yields_an_outer_value
// CHECK:       scf.for
// CHECK:       return %arg1
func.func @last_trip_yields_an_outer_value(%x: i8, %y: i8, %m: memref<3xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x) -> i8 {
    memref.store %a, %m[%i] : memref<3xi8>
    scf.yield %y : i8
  }
  return %0 : i8
}
