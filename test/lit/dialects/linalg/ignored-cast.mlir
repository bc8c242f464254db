// RUN: dimopt %s --split-input-file --linalg-generalize-named-ops | filecheck %s
// RUN: dimopt %s --split-input-file --syntax=mlir22 | dimopt --split-input-file --linalg-generalize-named-ops | filecheck %s

// Upstream extends the inputs of these ops as signed, whatever their `cast` says.

// CHECK-LABEL: func.func @batch_reduce
// CHECK-COUNT-2: arith.extsi
func.func @batch_reduce(%a: tensor<1x1x1xi8>, %c: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %r = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %a : tensor<1x1x1xi8>, tensor<1x1x1xi8>) outs(%c : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %r : tensor<1x1xi32>
}

// -----

// CHECK-LABEL: func.func @batch_transposed
// CHECK-COUNT-2: arith.extsi
func.func @batch_transposed(%a: tensor<1x1x1xi8>, %c: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %r = linalg.batch_matmul_transpose_a {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %a : tensor<1x1x1xi8>, tensor<1x1x1xi8>) outs(%c : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  return %r : tensor<1x1x1xi32>
}
