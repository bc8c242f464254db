// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// The tiles cover both producers, so nothing is left of them outside.
// CHECK-LABEL: func.func @main
// CHECK-NEXT:  %[[LOOP:.+]]:2 = scf.forall (%{{.+}}) in (4) shared_outs(%{{.+}} = %arg0, %{{.+}} = %arg0)
// CHECK:         linalg.negf {{.*}} -> tensor<2xf32>
// CHECK:         linalg.fill {{.*}} -> tensor<2xf32>
// CHECK:       return %[[LOOP]]#0, %[[LOOP]]#1
func.func @main(%a: tensor<8xf32>, %x: f32) -> (tensor<8xf32>, tensor<8xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %negated = linalg.negf ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.forall (%i) in (4) shared_outs(%out = %fill) -> tensor<8xf32> {
    %at = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    %in = tensor.extract_slice %negated[%at] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %old = tensor.extract_slice %out[%at] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %new = linalg.add ins(%in, %old : tensor<2xf32>, tensor<2xf32>) outs(%old : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%at] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r, %negated : tensor<8xf32>, tensor<8xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %producers = transform.structured.match ops{["linalg.fill", "linalg.negf"]} in %top : (!op) -> !op
  %loop = transform.structured.match ops{["scf.forall"]} in %top : (!op) -> !op
  transform.structured.fuse_into_containing_op %producers into %loop : (!op, !op) -> (!op, !op)
}

// -----

// The last two elements belong to no tile, and still need both producers.
// CHECK-LABEL: func.func @main
// CHECK-NEXT:  %[[FILL:.+]] = linalg.fill
// CHECK-NEXT:  %[[NEGATED:.+]] = linalg.negf
// CHECK-NEXT:  %[[LOOP:.+]] = scf.forall (%{{.+}}) in (3) shared_outs(%{{.+}} = %[[FILL]])
// CHECK:         linalg.negf {{.*}} -> tensor<2xf32>
// CHECK:         linalg.fill {{.*}} -> tensor<2xf32>
// CHECK:       return %[[LOOP]], %[[NEGATED]]
func.func @main(%a: tensor<8xf32>, %x: f32) -> (tensor<8xf32>, tensor<8xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %negated = linalg.negf ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.forall (%i) in (3) shared_outs(%out = %fill) -> tensor<8xf32> {
    %at = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    %in = tensor.extract_slice %negated[%at] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %old = tensor.extract_slice %out[%at] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %new = linalg.add ins(%in, %old : tensor<2xf32>, tensor<2xf32>) outs(%old : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%at] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r, %negated : tensor<8xf32>, tensor<8xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %producers = transform.structured.match ops{["linalg.fill", "linalg.negf"]} in %top : (!op) -> !op
  %loop = transform.structured.match ops{["scf.forall"]} in %top : (!op) -> !op
  transform.structured.fuse_into_containing_op %producers into %loop : (!op, !op) -> (!op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-NOT:   linalg.fill
// CHECK:       scf.for
// CHECK:         linalg.fill
// CHECK:         linalg.matmul
func.func @main(%x: tensor<?x5xf32>, %w: tensor<5x4xf32>, %bias: tensor<4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x5xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x5xf32>, tensor<5x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  %rows = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : tensor<?x4xf32>) dimensions = [0]
  %sum = linalg.add ins(%product, %rows : tensor<?x4xf32>, tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.abs ins(%sum : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.matmul"]} in %top : (!op) -> !op
  %fill = transform.get_producer_of_operand %op[2] : (!op) -> !op
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3] : (!op) -> (!op, !op)
  transform.structured.fuse_into_containing_op %fill into %loop : (!op, !op) -> (!op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-NOT:   linalg.fill
// CHECK:       scf.for
// CHECK:         linalg.fill
// CHECK:         linalg.matmul
func.func @main(%x: tensor<?x5xf32>, %w: tensor<5x4xf32>, %bias: tensor<4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x5xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x5xf32>, tensor<5x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  %rows = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : tensor<?x4xf32>) dimensions = [0]
  %sum = linalg.add ins(%product, %rows : tensor<?x4xf32>, tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.abs ins(%sum : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.matmul"]} in %top : (!op) -> !op
  %fill = transform.get_producer_of_operand %op[2] : (!op) -> !op
  %tile, %loop = transform.structured.tile_using_forall %op num_threads [3] : (!op) -> (!op, !op)
  transform.structured.fuse_into_containing_op %fill into %loop : (!op, !op) -> (!op, !op)
}

// -----

// An op that gives a slice its offset is cloned, and the slice's source stays where it is.
// CHECK-LABEL: func.func @main
// CHECK-NEXT:  linalg.negf
// CHECK-NEXT:  scf.execute_region
// CHECK-NEXT:    arith.minui
// CHECK-NEXT:    tensor.extract_slice
func.func @main(%a: tensor<8xf32>, %i: index, %j: index) -> tensor<2xf32> {
  %negated = linalg.negf ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %at = arith.minui %i, %j : index
  %r = scf.execute_region -> tensor<2xf32> {
    %part = tensor.extract_slice %negated[%at] [2] [1] : tensor<8xf32> to tensor<2xf32>
    scf.yield %part : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %offset = transform.structured.match ops{["arith.minui"]} in %top : (!op) -> !op
  %slice = transform.get_consumers_of_result %offset[0] : (!op) -> !op
  %region = transform.get_parent_op %slice : (!op) -> !op
  transform.structured.fuse_into_containing_op %offset into %region : (!op, !op) -> (!op, !op)
}
