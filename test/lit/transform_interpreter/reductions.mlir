// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// The index still counts over the whole op. A partial sum may overflow where the sum did not.
// CHECK-LABEL: func.func @main
// CHECK:       linalg.fill ins(%c0_i32 : i32) {{.*}} -> tensor<3x4xi32>
// CHECK:       scf.for
// CHECK:         iterator_types = ["parallel", "parallel"]
// CHECK:           affine.apply
// CHECK-NOT:       nsw
// CHECK:       linalg.reduce {{.*}} dimensions = [1]
func.func @main(%a: tensor<3x?xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x?xi32>) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %k = linalg.index 1 : index
    %weight = arith.index_cast %k : index to i32
    %term = arith.muli %x, %weight : i32
    %new = arith.addi %acc, %term overflow<nsw> : i32
    linalg.yield %new : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 4] : (!op) -> (!op, !op, !op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK:       tensor.expand_shape {{.*}} into tensor<3x2x6xi32>
// CHECK:       iterator_types = ["parallel", "parallel", "reduction"]
// CHECK:         affine.apply affine_map<{{.*}} * 6 + {{.*}}>
// CHECK:       -> tensor<3x2xi32>
func.func @main(%a: tensor<3x12xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x12xi32>) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %k = linalg.index 1 : index
    %weight = arith.index_cast %k : index to i32
    %term = arith.muli %x, %weight : i32
    %new = arith.addi %acc, %term overflow<nsw> : i32
    linalg.yield %new : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.split_reduction %op {split_factor = 2, insert_split_dimension = 1} : (!op) -> (!op, !op, !op, !op)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK:       indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d1)>]
// CHECK-SAME:  iterator_types = ["reduction", "parallel"]
// CHECK:         linalg.index 0
func.func @main(%a: tensor<3x12xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x12xi32>) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %k = linalg.index 1 : index
    %weight = arith.index_cast %k : index to i32
    %term = arith.muli %x, %weight : i32
    %new = arith.addi %acc, %term overflow<nsw> : i32
    linalg.yield %new : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  transform.structured.interchange %op iterator_interchange = [1, 0] : (!op) -> !op
}
