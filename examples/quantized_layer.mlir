// A quantized layer: unsigned 8-bit activations times signed weights, then bias, scale and ReLU.
#a = affine_map<(m, n, k) -> (m, k)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
#all = affine_map<(m, n) -> (m, n)>
#column = affine_map<(m, n) -> (n)>

func.func @main(%x: tensor<?x64xi8>, %w: tensor<64x16xi64>, %bias: tensor<16xi32>) -> tensor<?x16xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %floor = arith.constant 0.0 : f32
  %scale = arith.constant 0.015625 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x64xi8>
  %empty = tensor.empty(%rows) : tensor<?x16xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<?x16xi32>) -> tensor<?x16xi32>
  %sums = linalg.generic {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<?x64xi8>, tensor<64x16xi64>) outs(%zeros : tensor<?x16xi32>) {
  ^bb0(%activation: i8, %weight: i64, %sum: i32):
    %wide = arith.extui %activation : i8 to i32
    %narrow = arith.trunci %weight : i64 to i32
    %product = arith.muli %wide, %narrow : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<?x16xi32>
  %floats = tensor.empty(%rows) : tensor<?x16xf32>
  %y = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %bias : tensor<?x16xi32>, tensor<16xi32>) outs(%floats : tensor<?x16xf32>) {
  ^bb0(%sum: i32, %offset: i32, %unused: f32):
    %biased = arith.addi %sum, %offset : i32
    %real = arith.sitofp %biased : i32 to f32
    %scaled = arith.mulf %real, %scale : f32
    %relu = arith.maximumf %scaled, %floor : f32
    linalg.yield %relu : f32
  } -> tensor<?x16xf32>
  return %y : tensor<?x16xf32>
}
