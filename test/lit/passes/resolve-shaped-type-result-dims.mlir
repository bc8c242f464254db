// RUN: dimopt %s --resolve-shaped-type-result-dims --check-each | filecheck %s

// CHECK-LABEL: func.func @from_inputs
// CHECK-NOT:   linalg.matmul
// CHECK:       %[[ROWS:.+]] = tensor.dim %arg0, %c0
// CHECK-NEXT:  %[[COLUMNS:.+]] = tensor.dim %arg1, %c1
// CHECK-NEXT:  return %[[ROWS]], %[[COLUMNS]]
func.func @from_inputs(%a: tensor<?x4xf32>, %b: tensor<4x?xf32>, %c: tensor<?x?xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = linalg.matmul ins(%a, %b : tensor<?x4xf32>, tensor<4x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = linalg.copy ins(%0 : tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %rows = tensor.dim %1, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %1, %c1 : tensor<?x?xf32>
  return %rows, %columns : index, index
}

// CHECK-LABEL: func.func @by_arithmetic
// CHECK-NOT:   tensor.pad
// CHECK:       tensor.dim %arg0
func.func @by_arithmetic(%x: tensor<?x4xf32>, %c: f32) -> index {
  %c0 = arith.constant 0 : index
  %0 = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %c : f32
  } : tensor<?xf32> to tensor<?xf32>
  %2 = tensor.dim %1, %c0 : tensor<?xf32>
  return %2 : index
}
