// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --check-each --split-input-file --mlir-print-local-scope | filecheck %s

// The last of four threads has nothing to do.
// CHECK:      scf.forall (%[[T:.+]]) in (4) shared_outs(%[[OUT:.+]] = %arg1)
// CHECK-NEXT:   %[[REST:.+]] = affine.min affine_map<(d0) -> (d0 * -2 + 5, 2)>(%[[T]])
// CHECK-NEXT:   %[[SIZE:.+]] = affine.max affine_map<(d0) -> (0, d0)>(%[[REST]])
// CHECK:        tensor.parallel_insert_slice %{{.+}} into %[[OUT]][%{{.+}}] [%[[SIZE]]] [1]
// CHECK:      {mapping = [#gpu.thread<x>]}
func.func @main(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.exp ins(%a : tensor<5xf32>) outs(%b : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.exp"]} in %top : (!op) -> !op
  transform.structured.tile_using_forall %op num_threads [4] (mapping = [#gpu.thread<x>]) : (!op) -> (!op, !op)
}

// -----

// CHECK: scf.forall (%{{.+}}, %{{.+}}) in (4, 2)
// CHECK:   linalg.exp {{.*}} -> tensor<2x3xf32>
func.func @main(%a: tensor<8x6xf32>, %b: tensor<8x6xf32>) -> tensor<8x6xf32> {
  %r = linalg.exp ins(%a : tensor<8x6xf32>) outs(%b : tensor<8x6xf32>) -> tensor<8x6xf32>
  return %r : tensor<8x6xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.exp"]} in %top : (!op) -> !op
  %two = transform.param.constant 2 : i64 -> !transform.any_param
  %three = transform.param.constant 3 : i64 -> !transform.any_param
  %sizes = transform.merge_handles %two, %three : !transform.any_param
  transform.structured.tile_using_forall %op tile_sizes *(%sizes) : (!op, !transform.any_param) -> (!op, !op)
}

// -----

// CHECK: %[[SCALE:.+]] = vector.vscale
// CHECK: %[[STEP:.+]] = arith.muli %c2, %[[SCALE]]
// CHECK: scf.for {{.*}} step %[[STEP]]
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.exp"]} in %top : (!op) -> !op
  transform.structured.tile_using_for %op tile_sizes [[2]] : (!op) -> (!op, !op)
}

// -----

// CHECK:      scf.for
// CHECK:        %[[PART:.+]] = tensor.extract_slice %arg0{{.*}} to tensor<?xi32>
// CHECK:        linalg.pack %[[PART]] {{.*}} -> tensor<1x4xi32>
// CHECK:      scf.for
// CHECK:        %[[TILES:.+]] = linalg.unpack {{.*}}x4xi32> -> 
// CHECK:        tensor.extract_slice %[[TILES]]
// CHECK:      scf.for
// CHECK:        scf.if
// CHECK-NEXT:     tensor.generate
// CHECK:        else
// CHECK:          tensor.pad {{.*}} low[%{{.+}}] high[%{{.+}}]
func.func @main(%a: tensor<10xi32>, %filler: i32) -> tensor<14xi32> {
  %tiles = tensor.empty() : tensor<3x4xi32>
  %packed = linalg.pack %a padding_value(%filler : i32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<10xi32> -> tensor<3x4xi32>
  %flat = tensor.empty() : tensor<11xi32>
  %unpacked = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %flat : tensor<3x4xi32> -> tensor<11xi32>
  %r = tensor.pad %unpacked low[2] high[1] {
  ^bb0(%i: index):
    %at = arith.index_cast %i : index to i32
    tensor.yield %at : i32
  } : tensor<11xi32> to tensor<14xi32>
  return %r : tensor<14xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %ops = transform.structured.match interface{TilingInterface} in %top : (!op) -> !op
  transform.structured.tile_using_for %ops tile_sizes [1] : (!op) -> (!op, !op)
}
