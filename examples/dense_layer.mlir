// relu(x * w + bias), for any number of rows.
func.func @main(%x: tensor<?x8xf32>, %w: tensor<8x16xf32>, %bias: tensor<16xf32>) -> tensor<?x16xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%rows) : tensor<?x16xf32>
  %biased = linalg.broadcast ins(%bias : tensor<16xf32>) outs(%empty : tensor<?x16xf32>) dimensions = [0]
  %product = linalg.matmul ins(%x, %w : tensor<?x8xf32>, tensor<8x16xf32>)
      outs(%biased : tensor<?x16xf32>) -> tensor<?x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x16xf32>) -> tensor<?x16xf32>
  %relu = linalg.max ins(%product, %zeros : tensor<?x16xf32>, tensor<?x16xf32>)
      outs(%empty : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %relu : tensor<?x16xf32>
}
