// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

!m = tensor<4x4xf32>
!v = tensor<4xf32>
!i = tensor<4xi32>
#q = affine_map<(m, h, s, n) -> (m, h)>
#k = affine_map<(m, h, s, n) -> (s, h)>
#v = affine_map<(m, h, s, n) -> (s, n)>
#none = affine_map<(m, h, s, n) -> ()>
#mask = affine_map<(m, h, s, n) -> (m, s)>
#out = affine_map<(m, h, s, n) -> (m, n)>
#row = affine_map<(m, h, s, n) -> (m)>

// CHECK-LABEL: func.func @attention
// CHECK: iree_linalg_ext.attention <indexing_maps = [{{.*}}], decomposition_config = {fast}> {note} ins(%arg0, %arg0, %arg0, %arg2, %arg0 : {{.*}}) outs(%arg0 :
// CHECK:   iree_linalg_ext.index 2 : index
// CHECK:   iree_linalg_ext.yield %{{.*}} : f32
// CHECK: %1:3 = iree_linalg_ext.online_attention <indexing_maps = [{{.*}}]> ins({{.*}}) outs(%arg0, %arg1, %arg1 :
func.func @attention(%a: !m, %r: !v, %scale: f32) {
  %0 = iree_linalg_ext.attention <indexing_maps = [#q, #k, #v, #none, #mask, #out], decomposition_config = {fast}> {note}
      ins(%a, %a, %a, %scale, %a : !m, !m, !m, f32, !m) outs(%a : !m) {
  ^bb0(%score: f32):
    %s = iree_linalg_ext.index 2 : index
    iree_linalg_ext.yield %score : f32
  } -> !m
  %1:3 = iree_linalg_ext.online_attention <indexing_maps = [#q, #k, #v, #none, #out, #row, #row]>
      ins(%a, %a, %a, %scale : !m, !m, !m, f32) outs(%a, %r, %r : !m, !v, !v) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !m, !v, !v
  return
}

// CHECK-LABEL: func.func @indexed
// CHECK: iree_linalg_ext.gather dimension_map = [0] ins(%arg0, %arg1, %arg2 : {{.*}}, tensor<4xi1>) outs(%arg0 :
// CHECK: iree_linalg_ext.scatter {note} dimension_map = [0] unique_indices(true) ins(%arg0, %arg1 : {{.*}}) outs(%arg0 :
func.func @indexed(%a: !m, %i: !i, %on: tensor<4xi1>) {
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%a, %i, %on : !m, !i, tensor<4xi1>) outs(%a : !m) -> !m
  %1 = iree_linalg_ext.scatter {note} dimension_map = [0] unique_indices(true) ins(%a, %i : !m, !i) outs(%a : !m) {
  ^bb0(%new: f32, %old: f32):
    iree_linalg_ext.yield %new : f32
  } -> !m
  return
}

// CHECK-LABEL: func.func @ordered
// CHECK: iree_linalg_ext.scan dimension(1) inclusive(false) ins(%arg0 : {{.*}}) outs(%arg0, %arg1 :
// CHECK: iree_linalg_ext.sort dimension(0) is_stable(true) ins(%arg0 : {{.*}}) outs(%arg0 :
// CHECK: iree_linalg_ext.arg_compare dimension(0) ins(%arg0 : {{.*}}) outs(%arg1, %arg2 : {{.*}}) index_base(%arg3 : index) {
func.func @ordered(%a: !m, %r: !v, %i: !i, %base: index, %yes: i1) {
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(false) ins(%a : !m) outs(%a, %r : !m, !v) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> !m, !v
  %1 = iree_linalg_ext.sort dimension(0) is_stable(true) ins(%a : !m) outs(%a : !m) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %yes : i1
  } -> !m
  %2:2 = iree_linalg_ext.arg_compare dimension(0) ins(%a : !m) outs(%r, %i : !v, !i) index_base(%base : index) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %yes : i1
  } -> !v, !i
  return
}

// CHECK:      func.func @topk(%arg0: tensor<4x?xf32>, %arg1: tensor<4x?xi32>, %arg2: tensor<4x2xf32>, %arg3: tensor<4x2xi32>) {
// CHECK-NEXT:   %0:2 = iree_linalg_ext.topk dimension(1) ins(%arg0, %arg1 : tensor<4x?xf32>, tensor<4x?xi32>) outs(%arg2, %arg3 : tensor<4x2xf32>, tensor<4x2xi32>) {
// CHECK-NEXT:   ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT:     %1 = arith.cmpf ogt, %arg4, %arg5 : f32
// CHECK-NEXT:     iree_linalg_ext.yield %1 : i1
// CHECK-NEXT:   } -> tensor<4x2xf32>, tensor<4x2xi32>
// CHECK-NEXT:   return
func.func @topk(%arg0: tensor<4x?xf32>, %arg1: tensor<4x?xi32>, %arg2: tensor<4x2xf32>, %arg3: tensor<4x2xi32>) {
  %0:2 = iree_linalg_ext.topk dimension(1) ins(%arg0, %arg1 : tensor<4x?xf32>, tensor<4x?xi32>) outs(%arg2, %arg3 : tensor<4x2xf32>, tensor<4x2xi32>) {
  ^bb0(%arg4: f32, %arg5: f32):
    %1 = arith.cmpf ogt, %arg4, %arg5 : f32
    iree_linalg_ext.yield %1 : i1
  } -> tensor<4x2xf32>, tensor<4x2xi32>
  return
}
