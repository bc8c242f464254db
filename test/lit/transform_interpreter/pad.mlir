// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// The last tile is padded to the bound on its size, and zeros add nothing to a product.
// CHECK-LABEL: func.func @main
// CHECK:       scf.for
// CHECK:         linalg.matmul ins(%padded, %padded_{{.+}} : tensor<4x3xf32>, tensor<3x4xf32>) {{.*}} -> tensor<4x4xf32>
// CHECK:         bufferization.materialize_in_destination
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
  %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [4, 0, 3] : (!op) -> (!op, !op, !op)
  transform.structured.pad %tile {padding_dimensions = [0, 2]} : (!op) -> (!op, !op, !op)
}

// -----

// Zeros would win against negative numbers, so the body skips them.
// CHECK-LABEL: func.func @main
// CHECK:       ^bb0(%{{.+}}: f32, %[[ACC:.+]]: f32):
// CHECK-NEXT:    %[[NEW:.+]] = arith.maximumf
// CHECK-NEXT:    %[[K:.+]] = linalg.index 1
// CHECK-NEXT:    %[[REAL:.+]] = arith.cmpi ult, %[[K]], %c5
// CHECK-NEXT:    arith.select %[[REAL]], %[[NEW]], %[[ACC]]
// CHECK:       linalg.copy
func.func @main(%a: tensor<3x5xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.maximumf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.pad %op pad_to_multiple_of [8] {padding_dimensions = [1], padding_values = [0.0 : f32], copy_back_op = "linalg.copy"} : (!op) -> (!op, !op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK:       tensor.pad %arg0 low[0, 0] high[0, 3]
// CHECK-NOT:   arith.select
// CHECK-NOT:   bufferization
// CHECK:       return
func.func @main(%a: tensor<3x5xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.maximumf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.pad %op pad_to_multiple_of [8] {padding_dimensions = [1], padding_values = ["0xFF800000"], copy_back_op = "none"} : (!op) -> (!op, !op, !op)
}

// -----

// The padding is 0, but the term that it gives is 1.
// CHECK-LABEL: func.func @main
// CHECK:       arith.select
func.func @main(%a: tensor<3x5xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xi32>) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %one = arith.constant 1 : i32
    %term = arith.addi %x, %one : i32
    %new = arith.addi %term, %acc : i32
    linalg.yield %new : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.pad %op pad_to_multiple_of [8] {padding_dimensions = [1], padding_values = [0 : i32]} : (!op) -> (!op, !op, !op)
}

// -----

// With no outputs, a window of stride 3 ends before the start of its axis.
// CHECK-LABEL: func.func @main
// CHECK:       affine.max
func.func @main(%a: tensor<?xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (3 * i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<?xf32>) outs(%init : tensor<?xf32>) {
  ^bb0(%x: f32, %unused: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.pad %op pad_to_multiple_of [4] use_prescribed_tensor_shapes {padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
}
