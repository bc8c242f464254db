// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

!m = tensor<4x4xf32>
!v = tensor<4xf32>
#mk = affine_map<(m, n, k) -> (m, k)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#flip = affine_map<(i, j) -> (j, i)>
#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// CHECK-LABEL: func.func @generic
// CHECK:      linalg.generic {doc = "rows", indexing_maps = [{{.*}}], iterator_types = ["parallel", "reduction"]} ins(%arg0 : {{.*}}) outs(%arg1, %arg2 : {{.*}}) attrs = {note} {
// CHECK-NEXT: ^bb0(%in: f32, %out: f32, %out_0: index):
// CHECK-NEXT:   %[[J:.+]] = linalg.index 1 : index
// CHECK-NEXT:   linalg.yield %in, %[[J]] : f32, index
// CHECK-NEXT: } -> ({{.*}}, tensor<4xindex>)
func.func @generic(%a: !m, %v: !v, %i: tensor<4xindex>) {
  %0:2 = linalg.generic {note, doc = "rows", indexing_maps = [#same, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%a : !m) outs(%v, %i : !v, tensor<4xindex>) {
  ^bb0(%x: f32, %y: f32, %z: index):
    %j = linalg.index 1 : index
    linalg.yield %x, %j : f32, index
  } -> (!v, tensor<4xindex>)
  return
}

// CHECK-LABEL: func.func @with_maps
// CHECK: linalg.matmul indexing_maps = [{{.*}}] {note} ins
// CHECK: linalg.contract indexing_maps = [{{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins
// CHECK: linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [{{.*}}] ins
// CHECK: linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins
func.func @with_maps(%a: !m, %i: tensor<4x4xi8>) {
  %0 = linalg.matmul indexing_maps = [#mk, #nk, #mn] {note} ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  %1 = linalg.contract indexing_maps = [#mk, #nk, #mn] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%i, %i : tensor<4x4xi8>, tensor<4x4xi8>) outs(%a : !m) -> !m
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#flip, #same] ins(%a : !m) outs(%a : !m) -> !m
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  return
}

// CHECK-LABEL: func.func @payloads
// CHECK:      %mapped = linalg.map { arith.addf } ins(%arg0, %arg0 : {{.*}}) outs(%arg0 : {{.*}}) {note}
// CHECK-NEXT: linalg.map { arith.addi {overflowFlags = #arith.overflow<none>} } ins
// CHECK-NEXT: linalg.map outs(%arg0 : {{.*}})
// CHECK-NEXT:   (%init: f32) {
// CHECK:      %reduced = linalg.reduce { arith.subf } ins(%arg0 : {{.*}}) outs(%arg1 : {{.*}}) dimensions = [1]
// CHECK-NEXT: linalg.reduce ins(%arg0 : {{.*}}) outs(%arg1 : {{.*}}) dimensions = [0]
// CHECK-NEXT:   (%in: f32, %init: f32) {
// CHECK-NEXT:     arith.subf %in, %init
func.func @payloads(%a: !m, %v: !v, %s: f32, %i: tensor<4xi8>) {
  %0 = linalg.map { arith.addf } ins(%a, %a : !m, !m) outs(%a : !m) {note}
  %1 = linalg.map { arith.addi } ins(%i, %i : tensor<4xi8>, tensor<4xi8>) outs(%i : tensor<4xi8>)
  %2 = linalg.map outs(%a : !m) (%old: f32) { linalg.yield %s : f32 }
  %3 = linalg.reduce { arith.subf } ins(%a : !m) outs(%v : !v) dimensions = [1]
  %4 = linalg.reduce ins(%a : !m) outs(%v : !v) dimensions = [0] (%x: f32, %y: f32) {
    %d = arith.subf %x, %y : f32
    linalg.yield %d : f32
  }
  return
}

// CHECK-LABEL: func.func @moves
// CHECK: linalg.fill ins(%arg2 : f32) outs(%arg0 : {{.*}})
// CHECK: linalg.copy ins(%arg3 : memref<4xi8>) outs(%arg4 : memref<?xcomplex<f32>>)
// CHECK: %transposed = linalg.transpose ins(%arg0 : {{.*}}) outs(%arg0 : {{.*}}) permutation = [1, 0]
// CHECK: %broadcasted = linalg.broadcast ins(%arg1 : {{.*}}) outs(%arg0 : {{.*}}) dimensions = [1]
// CHECK: linalg.softmax dimension(1) ins(%arg0 : {{.*}}) outs(%arg0 : {{.*}})
func.func @moves(%a: !m, %v: !v, %s: f32, %bytes: memref<4xi8>, %z: memref<?xcomplex<f32>>) {
  %0 = linalg.fill ins(%s : f32) outs(%a : !m) -> !m
  linalg.copy ins(%bytes : memref<4xi8>) outs(%z : memref<?xcomplex<f32>>)
  %1 = linalg.transpose ins(%a : !m) outs(%a : !m) permutation = [1, 0]
  %2 = linalg.broadcast ins(%v : !v) outs(%a : !m) dimensions = [1]
  %3 = linalg.softmax dimension(1) ins(%a : !m) outs(%a : !m) -> !m
  return
}

// CHECK-LABEL: func.func @relayout
// CHECK: %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, %arg3] into %arg1 : {{.*}} -> tensor<?x2x3x?xf32>
// CHECK: %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, %arg3] into %arg0 {note} : tensor<?x2x3x?xf32>
func.func @relayout(%a: !m, %tiles: tensor<?x2x3x?xf32>, %s: f32, %n: index) {
  %0 = linalg.pack %a padding_value(%s : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, %n]
      into %tiles : !m -> tensor<?x2x3x?xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, %n]
      into %a {note} : tensor<?x2x3x?xf32> -> !m
  return
}
