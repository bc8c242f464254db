// RUN: dimopt %s --convert-linalg-to-loops --check-each > %t
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=GONE < %t

// GONE-NOT: linalg.

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// inputs: 3x4xi8 4x5xi8 3x5xi32
// CHECK-LABEL: func.func @matmul
// CHECK:      scf.for %[[M:.+]] = {{.*}} iter_args
// CHECK-NEXT:   scf.for %[[N:.+]] = {{.*}} iter_args
// CHECK-NEXT:     scf.for %[[K:.+]] = {{.*}} iter_args(%[[SUM:.+]] = %{{.*}})
// CHECK-NEXT:       tensor.extract %arg0[%[[M]], %[[K]]]
// CHECK-NEXT:       tensor.extract %arg1[%[[K]], %[[N]]]
// CHECK:            arith.extui
// CHECK:            tensor.insert %{{.*}} into %[[SUM]][%[[M]], %[[N]]]
func.func @matmul(%a: tensor<?x4xi8>, %b: tensor<4x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<?x4xi8>, tensor<4x?xi8>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// inputs: 1x7x2xf32 2x2x3xf32 1x3x3xf32
// CHECK-LABEL: func.func @buffers
// CHECK-NOT: iter_args
// CHECK:     affine.apply
// CHECK:     memref.store
func.func @buffers(%image: memref<1x7x2xf32>, %filter: memref<2x2x3xf32>, %out: memref<1x3x3xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<2> : vector<1xi64>, dilations = dense<2> : vector<1xi64>}
      ins(%image, %filter : memref<1x7x2xf32>, memref<2x2x3xf32>) outs(%out : memref<1x3x3xf32>)
  return
}

// An output that the body does not read is not loaded.
// inputs: 3x4xf32 f32=2 3xindex
// CHECK-LABEL: func.func @two_outputs
// CHECK:      tensor.extract %arg0
// CHECK-NEXT: tensor.extract %{{.*}} : tensor<3xindex>
// CHECK-NEXT: arith.mulf %{{.*}}, %arg1
func.func @two_outputs(%a: tensor<3x4xf32>, %scale: f32, %sums: tensor<3xindex>) -> (tensor<3x4xf32>, tensor<3xindex>) {
  %empty = tensor.empty() : tensor<3x4xf32>
  %0:2 = linalg.generic {indexing_maps = [#same, affine_map<(i, j) -> ()>, #same, #row], iterator_types = ["parallel", "reduction"]}
      ins(%a, %scale : tensor<3x4xf32>, f32) outs(%empty, %sums : tensor<3x4xf32>, tensor<3xindex>) {
  ^bb0(%x: f32, %s: f32, %unread: f32, %sum: index):
    %scaled = arith.mulf %x, %s : f32
    %j = linalg.index 1 : index
    %more = arith.addi %sum, %j : index
    linalg.yield %scaled, %more : f32, index
  } -> (tensor<3x4xf32>, tensor<3xindex>)
  return %0#0, %0#1 : tensor<3x4xf32>, tensor<3xindex>
}

// inputs: f32=3
// CHECK-LABEL: func.func @rank_zero
// CHECK-NOT: scf.for
// CHECK:     tensor.insert %arg0 into %{{.*}}[]
func.func @rank_zero(%x: f32) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// inputs: 5x3xf32
// CHECK-LABEL: func.func @softmax
// CHECK: arith.maxnumf
// CHECK: math.exp
// CHECK: arith.divf
func.func @softmax(%a: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = linalg.softmax dimension(0) ins(%a : tensor<?x3xf32>) outs(%a : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// inputs: 5x4xi32 i32=77
// CHECK-LABEL: func.func @pack_and_unpack
// CHECK: scf.if
// CHECK: arith.divui
func.func @pack_and_unpack(%a: tensor<5x4xi32>, %pad: i32) -> (tensor<2x2x2x3xi32>, tensor<5x4xi32>) {
  %tiles = tensor.empty() : tensor<2x2x2x3xi32>
  %0 = linalg.pack %a padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [2, 3]
      into %tiles : tensor<5x4xi32> -> tensor<2x2x2x3xi32>
  %plain = tensor.empty() : tensor<5x4xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [1, 0] inner_tiles = [2, 3] into %plain : tensor<2x2x2x3xi32> -> tensor<5x4xi32>
  return %0, %1 : tensor<2x2x2x3xi32>, tensor<5x4xi32>
}
