// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: @ties
// CHECK-NEXT:  arith.constant 0
// CHECK-NEXT:  %[[ROWS:.+]] = tensor.dim %arg0
// CHECK-NEXT:  %[[TIED:.+]] = flow.tensor.tie_shape %arg0 : tensor<?xf32>{%[[ROWS]]}
// CHECK-NEXT:  return %[[TIED]], %[[ROWS]], %arg1
func.func @ties(%t: tensor<?xf32>, %fixed: tensor<4xf32>) -> (tensor<?xf32>, index, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %once = flow.tensor.tie_shape %t : tensor<?xf32>{%n}
  %twice = flow.tensor.tie_shape %once : tensor<?xf32>{%n}
  %size = tensor.dim %twice, %c0 : tensor<?xf32>
  %idle = flow.tensor.tie_shape %fixed : tensor<4xf32>
  return %twice, %size, %idle : tensor<?xf32>, index, tensor<4xf32>
}

// CHECK-LABEL: @reshapes
// CHECK-NEXT:  %[[ONE:.+]] = flow.tensor.reshape %arg0 : tensor<12xf32> -> tensor<2x6xf32>
// CHECK-NEXT:  return %[[ONE]], %arg0
func.func @reshapes(%t: tensor<12xf32>) -> (tensor<2x6xf32>, tensor<12xf32>) {
  %grid = flow.tensor.reshape %t : tensor<12xf32> -> tensor<3x4xf32>
  %rows = flow.tensor.reshape %grid : tensor<3x4xf32> -> tensor<2x6xf32>
  %back = flow.tensor.reshape %rows : tensor<2x6xf32> -> tensor<12xf32>
  return %rows, %back : tensor<2x6xf32>, tensor<12xf32>
}
