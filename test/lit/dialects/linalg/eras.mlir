// RUN: dimopt %s --split-input-file --syntax=mlir19 | filecheck %s --check-prefixes=CHECK,OLD
// RUN: dimopt %s --split-input-file --syntax=mlir19 --mlir-print-op-generic \
// RUN:   | dimopt --split-input-file | filecheck %s --check-prefixes=CHECK,OLD
// RUN: dimopt %s --split-input-file --syntax=mlir24 | filecheck %s --check-prefixes=CHECK,NEW

// CHECK-LABEL: func.func @from_mlir19
// OLD: linalg.matmul_transpose_a ins
// OLD: linalg.matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>} ins
// OLD: linalg.batch_matmul_transpose_a ins
// OLD: linalg.batch_matmul_transpose_b ins
// OLD: linalg.max ins
// OLD: linalg.fill ins(%arg2 : f64)
// OLD: (%in: f32) {
// NEW: linalg.matmul indexing_maps = [{{.*}}] ins
// NEW: linalg.matmul indexing_maps = [{{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins
// NEW: linalg.batch_matmul indexing_maps
// NEW: linalg.batch_matmul indexing_maps
// NEW: linalg.elementwise <max_signed> ins
// NEW: %[[NARROW:.+]] = arith.truncf %arg2 : f64 to f32
// NEW: linalg.fill ins(%[[NARROW]] : f32)
// NEW: (%in: f32, %init: f32) {
func.func @from_mlir19(%a: tensor<4x4xf32>, %b: tensor<2x4x4xf32>, %wide: f64) {
  %0 = linalg.matmul_transpose_a ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.batch_matmul_transpose_a ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%b : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  %3 = linalg.batch_matmul_transpose_b ins(%b, %b : tensor<2x4x4xf32>, tensor<2x4x4xf32>) outs(%b : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  %4 = linalg.max ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %5 = linalg.fill ins(%wide : f64) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %6 = linalg.map ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) (%x: f32) { linalg.yield %x : f32 }
  return
}

// Tiles that hold only padding become padding of the source, or are sliced off.
// CHECK-LABEL: func.func @spare_tiles
// OLD: tensor.pack %arg0
// OLD: tensor.unpack
// NEW: %[[FILLED:.+]] = linalg.fill {{.*}} -> tensor<12xf32>
// NEW: %[[PADDED:.+]] = tensor.insert_slice %arg0 into %[[FILLED]][0] [5] [1]
// NEW: %[[PACKED:.+]] = linalg.pack %[[PADDED]]
// NEW: %[[NEEDED:.+]] = tensor.extract_slice %[[PACKED]][0, 0] [2, 4] [1, 1]
// NEW: linalg.unpack %[[NEEDED]]
func.func @spare_tiles(%a: tensor<5xf32>, %tiles: tensor<3x4xf32>, %pad: f32) {
  %0 = tensor.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<5xf32> -> tensor<3x4xf32>
  %1 = tensor.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<3x4xf32> -> tensor<5xf32>
  return
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#mn = affine_map<(m, n, k) -> (m, n)>

// CHECK-LABEL: func.func @from_mlir24
// OLD: linalg.matmul_transpose_b ins
// OLD: linalg.generic {{.*}} attrs = {note}
// OLD: linalg.generic
// OLD: linalg.exp ins
// OLD: math.sin
// OLD: linalg.generic
// OLD: arith.addf %in, %out
// NEW: linalg.contract indexing_maps = [{{.*}}] {note, cast = #linalg.type_fn<cast_signed>} ins
// NEW: linalg.elementwise <sin> ins
func.func @from_mlir24(%a: tensor<4x4xf32>) {
  %0 = linalg.matmul indexing_maps = [#mk, #nk, #mn] ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.contract indexing_maps = [#mk, #nk, #mn] {note, cast = #linalg.type_fn<cast_signed>} ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.matmul indexing_maps = [#km, #nk, #mn] ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.elementwise <exp> ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = linalg.elementwise <sin> ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %5 = linalg.map ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) (%x: f32, %old: f32) {
    %sum = arith.addf %x, %old : f32
    linalg.yield %sum : f32
  }
  return
}
