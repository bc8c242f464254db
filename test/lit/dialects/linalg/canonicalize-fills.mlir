// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @reshaped
// CHECK-NEXT:  %[[FLAT:.+]] = tensor.collapse_shape %arg1
// CHECK-NEXT:  %[[FILL:.+]] = linalg.fill ins(%arg0 : i8) outs(%[[FLAT]] : tensor<?xi8>)
// CHECK-NEXT:  return %[[FILL]]
func.func @reshaped(%c: i8, %out: tensor<?x?xi8>) -> tensor<?xi8> {
  %0 = linalg.fill ins(%c : i8) outs(%out : tensor<?x?xi8>) -> tensor<?x?xi8>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x?xi8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

// CHECK-LABEL: func.func @blocked_fill_stays_blocked
// CHECK-NEXT:  linalg.fill {{.+}} -> tensor<?x16xi8>
func.func @blocked_fill_stays_blocked(%c: i8, %out: tensor<?x16xi8>) -> tensor<?xi8> {
  %0 = linalg.fill ins(%c : i8) outs(%out : tensor<?x16xi8>) -> tensor<?x16xi8>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x16xi8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

// CHECK-LABEL: func.func @copied_and_overwritten
// CHECK-NEXT:  %[[FILL:.+]] = linalg.fill ins(%arg0 : i8) outs(%arg2
// CHECK-NEXT:  %[[COPY:.+]] = linalg.copy ins(%arg2 : tensor<3xi8>) outs(%arg1
// CHECK-NEXT:  return %[[FILL]], %[[COPY]]
func.func @copied_and_overwritten(%c: i8, %a: tensor<3xi8>, %b: tensor<3xi8>) -> (tensor<3xi8>, tensor<3xi8>) {
  %0 = linalg.fill ins(%c : i8) outs(%a : tensor<3xi8>) -> tensor<3xi8>
  %1 = linalg.copy ins(%0 : tensor<3xi8>) outs(%b : tensor<3xi8>) -> tensor<3xi8>
  %2 = linalg.copy ins(%b : tensor<3xi8>) outs(%0 : tensor<3xi8>) -> tensor<3xi8>
  return %1, %2 : tensor<3xi8>, tensor<3xi8>
}

// CHECK-LABEL: func.func @joined
// CHECK-NEXT:  %[[BOTH:.+]] = tensor.concat dim(0) %arg1, %arg2
// CHECK-NEXT:  linalg.fill ins(%arg0 : i8) outs(%[[BOTH]]
func.func @joined(%c: i8, %a: tensor<?xi8>, %b: tensor<2xi8>) -> tensor<?xi8> {
  %0 = linalg.fill ins(%c : i8) outs(%a : tensor<?xi8>) -> tensor<?xi8>
  %1 = linalg.fill ins(%c : i8) outs(%b : tensor<2xi8>) -> tensor<2xi8>
  %2 = tensor.concat dim(0) %0, %1 : (tensor<?xi8>, tensor<2xi8>) -> tensor<?xi8>
  return %2 : tensor<?xi8>
}

// CHECK-LABEL: func.func @padded
// CHECK:       %[[EMPTY:.+]] = tensor.empty(%{{.+}}) : tensor<?x4xi8>
// CHECK-NEXT:  linalg.fill ins(%arg0 : i8) outs(%[[EMPTY]]
// CHECK-NEXT:  tensor.pad
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:  tensor.yield %arg1
func.func @padded(%c: i8, %other: i8, %out: tensor<?x2xi8>) -> tensor<?x4xi8> {
  %0 = linalg.fill ins(%c : i8) outs(%out : tensor<?x2xi8>) -> tensor<?x2xi8>
  %1 = tensor.pad %0 low[1, 2] high[3, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %c : i8
  } : tensor<?x2xi8> to tensor<?x4xi8>
  %2 = tensor.pad %1 low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %other : i8
  } : tensor<?x4xi8> to tensor<?x4xi8>
  return %2 : tensor<?x4xi8>
}

// The first border lands on the fill. The second lands on `%y`, and the third is strided.
// CHECK-LABEL: func.func @borders
// CHECK:       %[[PAD:.+]] = tensor.pad
// CHECK:       tensor.insert_slice %arg2 into %{{.+}}[0] [3] [1]
// CHECK-NEXT:  tensor.insert_slice %arg1 into %{{.+}}[4] [2] [1]
// CHECK-NEXT:  tensor.insert_slice %[[PAD]] into %{{.+}}[2] [4] [1]
// CHECK-NEXT:  tensor.insert_slice %[[PAD]] into %{{.+}}[0] [4] [2]
func.func @borders(%c: i8, %x: tensor<2xi8>, %y: tensor<3xi8>) -> (tensor<8xi8>, tensor<8xi8>) {
  %empty = tensor.empty() : tensor<8xi8>
  %fill = linalg.fill ins(%c : i8) outs(%empty : tensor<8xi8>) -> tensor<8xi8>
  %pad = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %c : i8
  } : tensor<2xi8> to tensor<4xi8>
  %0 = tensor.insert_slice %y into %fill[0] [3] [1] : tensor<3xi8> into tensor<8xi8>
  %1 = tensor.insert_slice %pad into %0[3] [4] [1] : tensor<4xi8> into tensor<8xi8>
  %2 = tensor.insert_slice %pad into %1[2] [4] [1] : tensor<4xi8> into tensor<8xi8>
  %3 = tensor.insert_slice %pad into %fill[0] [4] [2] : tensor<4xi8> into tensor<8xi8>
  return %2, %3 : tensor<8xi8>, tensor<8xi8>
}

// CHECK-LABEL: func.func @packed
// CHECK:       linalg.fill ins(%arg0 : i8) outs(%arg2
// CHECK-NEXT:  linalg.pack %{{.+}} padding_value(%arg1
func.func @packed(%c: i8, %other: i8, %out: tensor<2x4xi8>) -> (tensor<2x4xi8>, tensor<2x4xi8>) {
  %empty = tensor.empty() : tensor<7xi8>
  %fill = linalg.fill ins(%c : i8) outs(%empty : tensor<7xi8>) -> tensor<7xi8>
  %0 = linalg.pack %fill padding_value(%c : i8) inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<7xi8> -> tensor<2x4xi8>
  %1 = linalg.pack %fill padding_value(%other : i8) inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<7xi8> -> tensor<2x4xi8>
  return %0, %1 : tensor<2x4xi8>, tensor<2x4xi8>
}
