// RUN: dimopt %s --pack-contractions='tile=2 least-side=3' --check-each | filecheck %s
// RUN: dimopt %s --pack-contractions='tile=2 least-side=3' --explain -o /dev/null 2>&1 | filecheck %s --check-prefix=WHY

// An exporter broadcasts a weight over the batch. The weight itself is packed, once for both uses.
// CHECK-LABEL: @weight
// CHECK:       linalg.pack %cst {{.*}} outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 1] {{.*}} -> tensor<2x3x2x1xf32>
// CHECK-NOT:   linalg.pack %cst
// CHECK:       linalg.mmt4d {{.*}} -> tensor<?x2x2x2xf32>
// CHECK-NOT:   linalg.pack %cst
// CHECK:       linalg.mmt4d
// CHECK:       linalg.unpack {{.*}} -> tensor<?x?x3xf32>
func.func @weight(%x: tensor<?x?x3xf32>) -> tensor<?x?x3xf32> {
  %c0 = arith.constant 0 : index
  %w = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 10.0]]> : tensor<3x3xf32>
  %batch = tensor.dim %x, %c0 : tensor<?x?x3xf32>
  %empty = tensor.empty(%batch) : tensor<?x3x3xf32>
  %all = linalg.broadcast ins(%w : tensor<3x3xf32>) outs(%empty : tensor<?x3x3xf32>) dimensions = [0]
  %y = linalg.batch_matmul ins(%x, %all : tensor<?x?x3xf32>, tensor<?x3x3xf32>) outs(%x : tensor<?x?x3xf32>) -> tensor<?x?x3xf32>
  %z = linalg.batch_matmul ins(%y, %all : tensor<?x?x3xf32>, tensor<?x3x3xf32>) outs(%x : tensor<?x?x3xf32>) -> tensor<?x?x3xf32>
  return %z : tensor<?x?x3xf32>
}

// An argument with contiguous rows is read in place, and two summed loops become one.
// CHECK-LABEL: @in_place
// CHECK:       %[[ROWS:.+]] = tensor.collapse_shape %arg1 {{.*}} into tensor<5x6xf32>
// CHECK:       linalg.generic {{.*}} ins(%[[ROWS]], %{{.+}} : tensor<5x6xf32>, tensor<?x6x2xf32>) outs(%{{.+}} : tensor<?x5x2xf32>)
func.func @in_place(%x: tensor<2x?x3xf32>, %w: tensor<5x2x3xf32>) -> tensor<?x5xf32> {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c1 : tensor<2x?x3xf32>
  %empty = tensor.empty(%rows) : tensor<?x5xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x5xf32>) -> tensor<?x5xf32>
  %r = linalg.contract indexing_maps = [affine_map<(m, n, h, d) -> (h, m, d)>, affine_map<(m, n, h, d) -> (n, h, d)>, affine_map<(m, n, h, d) -> (m, n)>]
      ins(%x, %w : tensor<2x?x3xf32>, tensor<5x2x3xf32>) outs(%zeros : tensor<?x5xf32>) -> tensor<?x5xf32>
  return %r : tensor<?x5xf32>
}

// CHECK-LABEL: @batch
// CHECK:       linalg.batch_mmt4d {{.*}} -> tensor<?x?x?x2x2xf32>
func.func @batch(%a: tensor<?x?x?xf32>, %b: tensor<?x?x?xf32>, %c: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%c : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}

// CHECK-LABEL: @left
// CHECK-NOT:   linalg.pack
// WHY: remark: 'linalg.matmul' is not packed, as one of its sides is only 2 long
// WHY: remark: 'linalg.matvec' is not packed, as it has no two matrices with at least 2 rows and columns
// WHY: remark: 'linalg.matmul' is not packed, as its operands are not all plain tensors of f32
// WHY: remark: packed 4 of 7 contractions into tiles of 2 rows
func.func @left(%thin: tensor<?x2xf32>, %w: tensor<2x2xf32>, %v: tensor<2xf32>, %i: tensor<4x4xi32>)
    -> (tensor<?x2xf32>, tensor<2xf32>, tensor<4x4xi32>) {
  %0 = linalg.matmul ins(%thin, %w : tensor<?x2xf32>, tensor<2x2xf32>) outs(%thin : tensor<?x2xf32>) -> tensor<?x2xf32>
  %1 = linalg.matvec ins(%w, %v : tensor<2x2xf32>, tensor<2xf32>) outs(%v : tensor<2xf32>) -> tensor<2xf32>
  %2 = linalg.matmul ins(%i, %i : tensor<4x4xi32>, tensor<4x4xi32>) outs(%i : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %0, %1, %2 : tensor<?x2xf32>, tensor<2xf32>, tensor<4x4xi32>
}
