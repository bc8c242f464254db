// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @two_broadcasts
// CHECK-NEXT:  linalg.broadcast ins(%arg0 : tensor<2xi8>) outs(%arg2 : tensor<3x4x2xi8>) dimensions = [0, 1]
func.func @two_broadcasts(%x: tensor<2xi8>, %a: tensor<4x2xi8>, %b: tensor<3x4x2xi8>) -> tensor<3x4x2xi8> {
  %0 = linalg.broadcast ins(%x : tensor<2xi8>) outs(%a : tensor<4x2xi8>) dimensions = [0]
  %1 = linalg.broadcast ins(%0 : tensor<4x2xi8>) outs(%b : tensor<3x4x2xi8>) dimensions = [0]
  return %1 : tensor<3x4x2xi8>
}

// CHECK-LABEL: func.func @transpose_goes_first
// CHECK:       %[[SMALL:.+]] = linalg.transpose ins(%arg0 : tensor<2x3x4xi8>) {{.+}} permutation = [2, 0, 1]
// CHECK-NEXT:  linalg.broadcast ins(%[[SMALL]] : tensor<4x2x3xi8>) {{.+}} dimensions = [3]
func.func @transpose_goes_first(%x: tensor<2x3x4xi8>, %a: tensor<2x5x3x4xi8>, %b: tensor<4x2x3x5xi8>) -> tensor<4x2x3x5xi8> {
  %0 = linalg.broadcast ins(%x : tensor<2x3x4xi8>) outs(%a : tensor<2x5x3x4xi8>) dimensions = [1]
  %1 = linalg.transpose ins(%0 : tensor<2x5x3x4xi8>) outs(%b : tensor<4x2x3x5xi8>) permutation = [3, 0, 2, 1]
  return %1 : tensor<4x2x3x5xi8>
}

// CHECK-LABEL: func.func @splats
// CHECK-DAG:   %[[FLIPPED:.+]] = arith.constant dense<7> : tensor<3x2xi8>
// CHECK-DAG:   %[[PACKED:.+]] = arith.constant dense<7> : tensor<2x2x2xi8>
// CHECK:       %[[ZEROS:.+]] = linalg.pack
// CHECK-NEXT:  return %[[FLIPPED]], %[[PACKED]], %[[ZEROS]]
func.func @splats(%a: tensor<3x2xi8>, %b: tensor<2x2x2xi8>) -> (tensor<3x2xi8>, tensor<2x2x2xi8>, tensor<2x2x2xi8>) {
  %x = arith.constant dense<7> : tensor<2x3xi8>
  %c7 = arith.constant 7 : i8
  %c0 = arith.constant 0 : i8
  %0 = linalg.transpose ins(%x : tensor<2x3xi8>) outs(%a : tensor<3x2xi8>) permutation = [1, 0]
  %1 = linalg.pack %x padding_value(%c7 : i8) inner_dims_pos = [1] inner_tiles = [2] into %b : tensor<2x3xi8> -> tensor<2x2x2xi8>
  %2 = linalg.pack %x padding_value(%c0 : i8) inner_dims_pos = [1] inner_tiles = [2] into %b : tensor<2x3xi8> -> tensor<2x2x2xi8>
  return %0, %1, %2 : tensor<3x2xi8>, tensor<2x2x2xi8>, tensor<2x2x2xi8>
}

// The second round trip drops an element, and pads in its place.
// CHECK-LABEL: func.func @round_trips
// CHECK:       %[[AGAIN:.+]] = linalg.pack %{{.+}} padding_value
// CHECK-NEXT:  return %arg0, %[[AGAIN]]
func.func @round_trips(%x: tensor<2x4xi8>, %c: i8) -> (tensor<2x4xi8>, tensor<2x4xi8>) {
  %whole = tensor.empty() : tensor<8xi8>
  %short = tensor.empty() : tensor<7xi8>
  %out = tensor.empty() : tensor<2x4xi8>
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %whole : tensor<2x4xi8> -> tensor<8xi8>
  %1 = linalg.pack %0 padding_value(%c : i8) inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<8xi8> -> tensor<2x4xi8>
  %2 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %short : tensor<2x4xi8> -> tensor<7xi8>
  %3 = linalg.pack %2 padding_value(%c : i8) inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<7xi8> -> tensor<2x4xi8>
  return %1, %3 : tensor<2x4xi8>, tensor<2x4xi8>
}

// An unpack gives the size of its destination, which `%other` may not share.
// CHECK-LABEL: func.func @dynamic_round_trips
// CHECK:       %[[CUT:.+]] = linalg.unpack %{{.+}} into %arg1
// CHECK-NEXT:  return %arg0, %[[CUT]]
func.func @dynamic_round_trips(%x: tensor<?xi8>, %other: tensor<?xi8>, %c: i8) -> (tensor<?xi8>, tensor<?xi8>) {
  %out = tensor.empty() : tensor<1x4xi8>
  %0 = linalg.pack %x padding_value(%c : i8) inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<?xi8> -> tensor<1x4xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %x : tensor<1x4xi8> -> tensor<?xi8>
  %2 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %other : tensor<1x4xi8> -> tensor<?xi8>
  return %1, %2 : tensor<?xi8>, tensor<?xi8>
}

// CHECK-LABEL: func.func @sizes_reach_the_other_side
// CHECK-NEXT:  %[[OUT:.+]] = tensor.cast %arg1 : tensor<7x?xi8> to tensor<7x3xi8>
// CHECK-NEXT:  linalg.unpack %arg0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %[[OUT]]
func.func @sizes_reach_the_other_side(%x: tensor<3x2x4xi8>, %out: tensor<7x?xi8>) -> tensor<7x?xi8> {
  %c4 = arith.constant 4 : index
  %0 = tensor.cast %x : tensor<3x2x4xi8> to tensor<?x2x?xi8>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%c4] into %out : tensor<?x2x?xi8> -> tensor<7x?xi8>
  return %1 : tensor<7x?xi8>
}

// Five elements still reach the second tile, and four do not.
// CHECK-LABEL: func.func @slices_of_unpacks
// CHECK-NEXT:  %[[OUT:.+]] = tensor.extract_slice %arg1[0] [5] [1]
// CHECK-NEXT:  linalg.unpack %arg0 {{.+}} into %[[OUT]]
// CHECK-NEXT:  %[[ALL:.+]] = linalg.unpack %arg0 {{.+}} into %arg1
// CHECK-NEXT:  tensor.extract_slice %[[ALL]][0] [4] [1]
func.func @slices_of_unpacks(%x: tensor<2x4xi8>, %out: tensor<8xi8>, %c: i8) -> (tensor<5xi8>, tensor<4xi8>) {
  %fill = linalg.fill ins(%c : i8) outs(%out : tensor<8xi8>) -> tensor<8xi8>
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %fill : tensor<2x4xi8> -> tensor<8xi8>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xi8> to tensor<5xi8>
  %2 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xi8> -> tensor<8xi8>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<8xi8> to tensor<4xi8>
  return %1, %3 : tensor<5xi8>, tensor<4xi8>
}

// CHECK-LABEL: func.func @on_buffers
// CHECK-NEXT:  linalg.fill ins(%arg0 : i8) outs(%arg1 : memref<4xi8>)
// CHECK-NEXT:  return
func.func @on_buffers(%c: i8, %m: memref<4xi8>, %none: memref<0xi8>) {
  %0 = memref.cast %m : memref<4xi8> to memref<?xi8>
  linalg.fill ins(%c : i8) outs(%0 : memref<?xi8>)
  linalg.fill ins(%c : i8) outs(%none : memref<0xi8>)
  return
}
