// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --canonicalize --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func.func @main
// CHECK:       scf.for
// CHECK-NOT:     affine.min
// CHECK:         linalg.exp {{.*}} -> tensor<4xf32>
// CHECK:       scf.for
// CHECK-NOT:     affine.min
// CHECK:         linalg.exp {{.*}} -> tensor<?xf32>
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.exp"]} in %top : (!op) -> !op
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
  %for = transform.cast %loop : !op to !transform.op<"scf.for">
  transform.loop.peel %for : (!transform.op<"scf.for">) -> (!op, !op)
}

// -----

// The range may be empty, and then neither loop may run.
// CHECK-LABEL: func.func @main
// CHECK:       affine.max
// CHECK-COUNT-2: scf.for
func.func @main(%from: i8, %to: i8, %x: index) -> index {
  %lower = arith.index_cast %from : i8 to index
  %upper = arith.index_cast %to : i8 to index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %lower to %upper step %c4 iter_args(%sum = %x) -> index {
    %square = arith.muli %x, %x : index
    %term = arith.addi %square, %i : index
    %new = arith.addi %sum, %term : index
    scf.yield %new : index
  }
  return %r : index
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %loop = transform.structured.match ops{["scf.for"]} in %top : (!op) -> !op
  %for = transform.cast %loop : !op to !transform.op<"scf.for">
  transform.loop.peel %for : (!transform.op<"scf.for">) -> (!op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK:       arith.muli
// CHECK:       affine.min
// CHECK-COUNT-2: scf.for
func.func @main(%from: i8, %to: i8, %x: index) -> index {
  %lower = arith.index_cast %from : i8 to index
  %upper = arith.index_cast %to : i8 to index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %lower to %upper step %c4 iter_args(%sum = %x) -> index {
    %square = arith.muli %x, %x : index
    %term = arith.addi %square, %i : index
    %new = arith.addi %sum, %term : index
    scf.yield %new : index
  }
  return %r : index
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %loop = transform.structured.match ops{["scf.for"]} in %top : (!op) -> !op
  transform.apply_licm to %loop : !op
  %for = transform.cast %loop : !op to !transform.op<"scf.for">
  transform.loop.peel %for {peel_front = true} : (!transform.op<"scf.for">) -> (!op, !op)
}
