// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --canonicalize --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// A matmul, its bias and its activation become one nest of static tiles.
// CHECK-LABEL: func.func @main
// CHECK-NOT: linalg
// CHECK: scf.for
// CHECK:   linalg.fill {{.*}} -> tensor<2x4xf32>
// CHECK:   linalg.matmul {{.*}} -> tensor<2x4xf32>
// CHECK:   linalg.broadcast {{.*}} : tensor<2x4xf32>)
// CHECK:   linalg.add {{.*}} -> tensor<2x4xf32>
// CHECK:   linalg.abs {{.*}} -> tensor<2x4xf32>
// CHECK: scf.for
// CHECK:   linalg.fill {{.*}} -> tensor<1x4xf32>
// CHECK:   linalg.matmul {{.*}} -> tensor<1x4xf32>
// CHECK:   linalg.broadcast {{.*}} : tensor<1x4xf32>)
// CHECK:   linalg.add {{.*}} -> tensor<1x4xf32>
// CHECK:   linalg.abs {{.*}} -> tensor<1x4xf32>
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
  %op = transform.structured.match ops{["linalg.abs"]} in %top : (!op) -> !op
  %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 2} : (!op) -> !op
  %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !op, !op
  transform.foreach %parts, %tiles : !op, !op {
  ^bb0(%part: !op, %size: !op):
    transform.structured.fuse %part tile_sizes [%size] : (!op, !op) -> (!op, !op)
  }
}

// -----

// Inside the loop over the reduction, the fill would undo the earlier tiles.
// CHECK-LABEL: func.func @main
// CHECK:       linalg.fill
// CHECK:       scf.for
// CHECK-NOT:     linalg.fill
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
  transform.structured.fuse %op tile_sizes [2, 0, 3] : (!op) -> (!op, !op, !op)
}

// -----

// A tile of half a row cannot be normalized by itself.
// CHECK-LABEL: func.func @main
// CHECK:       linalg.softmax
// CHECK:       scf.forall
// CHECK-NOT:     linalg.softmax
func.func @main(%a: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %soft = linalg.softmax dimension(1) ins(%a : tensor<2x8xf32>) outs(%a : tensor<2x8xf32>) -> tensor<2x8xf32>
  %r = linalg.abs ins(%soft : tensor<2x8xf32>) outs(%a : tensor<2x8xf32>) -> tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.abs"]} in %top : (!op) -> !op
  transform.structured.fuse %op tile_sizes [1, 4] {use_forall} : (!op) -> (!op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-NOT:   linalg
// CHECK:       scf.for
// CHECK:         linalg.negf {{.*}} -> tensor<1x4xf32>
// CHECK:         tensor.collapse_shape
// CHECK:         linalg.abs {{.*}} -> tensor<4xf32>
func.func @main(%a: tensor<3x8xf32>, %b: tensor<24xf32>) -> tensor<24xf32> {
  %negated = linalg.negf ins(%a : tensor<3x8xf32>) outs(%a : tensor<3x8xf32>) -> tensor<3x8xf32>
  %flat = tensor.collapse_shape %negated [[0, 1]] : tensor<3x8xf32> into tensor<24xf32>
  %r = linalg.abs ins(%flat : tensor<24xf32>) outs(%b : tensor<24xf32>) -> tensor<24xf32>
  return %r : tensor<24xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.abs"]} in %top : (!op) -> !op
  transform.structured.fuse %op tile_sizes [4] : (!op) -> (!op, !op)
}

// -----

// Both outputs start from one op. The tiles cover only the first, so the second still needs it.
// CHECK-LABEL: func.func @main
// CHECK:       linalg.add
// CHECK:       scf.for
// CHECK-COUNT-1: linalg.add
// CHECK-NOT:     linalg.add
#all = affine_map<(i, j) -> (i, j)>
#diagonal = affine_map<(i, j) -> (i, i)>
func.func @main(%a: tensor<4x4xi32>) -> (tensor<4x4xi32>, tensor<4x4xi32>) {
  %init = linalg.add ins(%a, %a : tensor<4x4xi32>, tensor<4x4xi32>) outs(%a : tensor<4x4xi32>) -> tensor<4x4xi32>
  %r:2 = linalg.generic {indexing_maps = [#all, #diagonal], iterator_types = ["parallel", "reduction"]}
      outs(%init, %init : tensor<4x4xi32>, tensor<4x4xi32>) {
  ^bb0(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    linalg.yield %sum, %sum : i32, i32
  } -> (tensor<4x4xi32>, tensor<4x4xi32>)
  return %r#0, %r#1 : tensor<4x4xi32>, tensor<4x4xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.fuse %op tile_sizes [2] : (!op) -> (!op, !op)
}
