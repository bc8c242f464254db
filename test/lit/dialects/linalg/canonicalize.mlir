// RUN: dimopt %s --canonicalize --check-each | filecheck %s

#same = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>

// A size that one operand knows reaches the others.
// CHECK-LABEL: func.func @casts_in
// CHECK: %[[B:.+]] = tensor.cast %arg1 : tensor<?x?xf32> to tensor<3x?xf32>
// CHECK: %[[C:.+]] = tensor.cast %arg2 : tensor<?x?xf32> to tensor<2x?xf32>
// CHECK: %[[R:.+]] = linalg.matmul ins(%arg0, %[[B]] : {{.*}}) outs(%[[C]] : tensor<2x?xf32>)
// CHECK: tensor.cast %[[R]] : tensor<2x?xf32> to tensor<?x?xf32>
func.func @casts_in(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %vague = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %0 = linalg.matmul ins(%vague, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @cast_out
// CHECK: %[[R:.+]] = linalg.fill {{.*}} -> tensor<4xf32>
// CHECK: return %[[R]]
func.func @cast_out(%x: f32, %out: tensor<?xf32>) -> tensor<4xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}

// A cast that may not run says nothing.
// CHECK-LABEL: func.func @guarded_cast
// CHECK: linalg.fill {{.*}} -> tensor<?xf32>
func.func @guarded_cast(%x: f32, %out: tensor<?xf32>, %else: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %size = tensor.dim %out, %c0 : tensor<?xf32>
  %fits = arith.cmpi eq, %size, %c4 : index
  %0 = linalg.fill ins(%x : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  %1 = scf.if %fits -> tensor<4xf32> {
    %cast = tensor.cast %0 : tensor<?xf32> to tensor<4xf32>
    scf.yield %cast : tensor<4xf32>
  } else {
    scf.yield %else : tensor<4xf32>
  }
  return %1 : tensor<4xf32>
}

// Folding these casts would give an op that does not verify.
// CHECK-LABEL: func.func @sizes_disagree
// CHECK: linalg.copy ins(%{{.*}} : tensor<?xf32>) outs(%{{.*}} : tensor<?xf32>)
func.func @sizes_disagree(%a: tensor<2xf32>, %b: tensor<3xf32>, %run: i1, %else: tensor<?xf32>) -> tensor<?xf32> {
  %x = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<3xf32> to tensor<?xf32>
  %0 = scf.if %run -> tensor<?xf32> {
    %copy = linalg.copy ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %copy : tensor<?xf32>
  } else {
    scf.yield %else : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @identity
// CHECK: %[[FLIPPED:.+]] = linalg.generic
// CHECK: return %arg0, %[[FLIPPED]]
func.func @identity(%a: tensor<2x2xf32>, %out: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x2xf32>) outs(%out : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  %1 = linalg.generic {indexing_maps = [#flip, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x2xf32>) outs(%out : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %0, %1 : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func.func @buffers
// CHECK-NEXT: linalg.copy ins(%arg0 : memref<2xf32>) outs(%arg1 : memref<2xf32>)
// CHECK-NEXT: return
func.func @buffers(%a: memref<2xf32>, %b: memref<2xf32>) {
  linalg.copy ins(%a : memref<2xf32>) outs(%a : memref<2xf32>)
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  return
}

// CHECK-LABEL: func.func @unit_loop
// CHECK-NOT: linalg.index 0
// CHECK:     %[[J:.+]] = linalg.index 1
// CHECK:     linalg.yield %[[J]]
func.func @unit_loop(%out: tensor<1x3xindex>) -> tensor<1x3xindex> {
  %0 = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%out : tensor<1x3xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  } -> tensor<1x3xindex>
  return %0 : tensor<1x3xindex>
}

// CHECK-LABEL: func.func @transposes
// CHECK-NEXT: linalg.transpose ins(%arg0 : {{.*}} permutation = [2, 1, 0]
// CHECK-NEXT: return
func.func @transposes(%a: tensor<2x3x4xf32>, %b: tensor<3x4x2xf32>, %c: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x4x2xf32>) outs(%c : tensor<4x3x2xf32>) permutation = [1, 0, 2]
  return %1 : tensor<4x3x2xf32>
}

// CHECK-LABEL: func.func @fills
// CHECK-NEXT: %[[WIDE:.+]] = linalg.fill ins(%arg0 : f32) outs(%arg2 : tensor<2x3xf32>)
// CHECK-NEXT: return %[[WIDE]], %arg0
func.func @fills(%x: f32, %row: tensor<3xf32>, %out: tensor<2x3xf32>) -> (tensor<2x3xf32>, f32) {
  %c1 = arith.constant 1 : index
  %0 = linalg.fill ins(%x : f32) outs(%row : tensor<3xf32>) -> tensor<3xf32>
  %1 = linalg.broadcast ins(%0 : tensor<3xf32>) outs(%out : tensor<2x3xf32>) dimensions = [0]
  %2 = tensor.extract %0[%c1] : tensor<3xf32>
  return %1, %2 : tensor<2x3xf32>, f32
}

// CHECK-LABEL: func.func @there_and_back
// CHECK-NEXT: return %arg0
func.func @there_and_back(%a: tensor<5xf32>, %tiles: tensor<2x4xf32>, %out: tensor<5xf32>, %pad: f32) -> tensor<5xf32> {
  %0 = linalg.pack %a padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<5xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xf32> -> tensor<5xf32>
  return %1 : tensor<5xf32>
}
