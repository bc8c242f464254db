// RUN: dimopt %s --split-input-file --syntax=mlir19 | filecheck %s --check-prefixes=CHECK,OLD
// RUN: dimopt %s --split-input-file --syntax=mlir24 | filecheck %s --check-prefixes=CHECK,NEW
// RUN: dimopt %s --split-input-file --syntax=mlir19 --mlir-print-op-generic | filecheck %s --check-prefix=GENERIC

#h = affine_map<(h, s) -> (h)>
#sh = affine_map<(h, s) -> (s, h)>
#s = affine_map<(h, s) -> (s)>
#none = affine_map<(h, s) -> ()>

// CHECK-LABEL: func.func @from_mlir19
// OLD: iree_linalg_ext.attention {indexing_maps = [
// NEW: iree_linalg_ext.attention <indexing_maps = [
// OLD: iree_linalg_ext.sort dimension(0) outs(%arg0 :
// NEW: iree_linalg_ext.sort dimension(0) ins(%arg0 : tensor<4xf32>) outs(%arg0 :
func.func @from_mlir19(%v: tensor<4xf32>, %k: tensor<4x4xf32>, %scale: f32, %out: tensor<f32>, %yes: i1) {
  %0 = iree_linalg_ext.attention {indexing_maps = [#h, #sh, #s, #none, #none]}
      ins(%v, %k, %v, %scale : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%out : tensor<f32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<f32>
  %1 = iree_linalg_ext.sort dimension(0) outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %yes : i1
  } -> tensor<4xf32>
  return
}

// Since mlir22, each element of a run along an indexed axis needs indices of its own.
// CHECK-LABEL: func.func @runs
// OLD: iree_linalg_ext.scatter {{.*}} ins(%arg0, %arg1 :
// NEW: %[[EACH:.+]] = linalg.generic {{.*}} ins(%arg1 : tensor<2x2xi32>) outs(%{{.*}} : tensor<2x3x2xi32>)
// NEW: iree_linalg_ext.scatter {{.*}} ins(%arg0, %[[EACH]] :
// GENERIC: "iree_linalg_ext.scatter"{{.*}}operandSegmentSizes = array<i32: 2, 1>
func.func @runs(%runs: tensor<2x3xf32>, %starts: tensor<2x2xi32>, %table: tensor<8x8xf32>) {
  %0 = iree_linalg_ext.scatter dimension_map = [1, 0] unique_indices(true)
      ins(%runs, %starts : tensor<2x3xf32>, tensor<2x2xi32>) outs(%table : tensor<8x8xf32>) {
  ^bb0(%new: f32, %old: f32):
    iree_linalg_ext.yield %new : f32
  } -> tensor<8x8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @from_mlir24
// OLD: memref.copy %arg0, %arg1
// OLD: iree_linalg_ext.sort dimension(0) outs(%arg1 :
// OLD: %[[COLUMN:.+]] = tensor.expand_shape %arg4
// OLD: iree_linalg_ext.scatter {{.*}} ins(%arg3, %[[COLUMN]] :
func.func @from_mlir24(%a: memref<4xf32>, %b: memref<4xf32>, %yes: i1, %v: tensor<4xf32>, %i: tensor<4xi32>) {
  iree_linalg_ext.sort dimension(0) ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %yes : i1
  }
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false) ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%new: f32, %old: f32):
    iree_linalg_ext.yield %new : f32
  } -> tensor<4xf32>
  return
}
