// One layer of a text encoder, for any number of tokens: self-attention with 4 heads of 32, then a
// feed-forward block. The weights are arguments, so that the file stays small.

#project = [affine_map<(h, t, d, k) -> (t, k)>, affine_map<(h, t, d, k) -> (h, d, k)>, affine_map<(h, t, d, k) -> (h, t, d)>]
#attend = [affine_map<(h, t, d, k, s) -> (h, t, k)>, affine_map<(h, t, d, k, s) -> (h, s, k)>,
           affine_map<(h, t, d, k, s) -> (h, s, d)>, affine_map<(h, t, d, k, s) -> ()>, affine_map<(h, t, d, k, s) -> (h, t, d)>]
#merge = [affine_map<(t, n, h, d) -> (h, t, d)>, affine_map<(t, n, h, d) -> (n, h, d)>, affine_map<(t, n, h, d) -> (t, n)>]
#same = affine_map<(t, n) -> (t, n)>
#linear = [affine_map<(t, n, k) -> (t, k)>, affine_map<(t, n, k) -> (n, k)>, affine_map<(t, n, k) -> (t, n)>]

func.func @main(%x: tensor<?x128xf32>, %wq: tensor<4x32x128xf32>, %wk: tensor<4x32x128xf32>, %wv: tensor<4x32x128xf32>,
                %wo: tensor<128x4x32xf32>, %up: tensor<512x128xf32>, %down: tensor<128x512xf32>) -> tensor<?x128xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.176776695 : f32
  %tokens = tensor.dim %x, %c0 : tensor<?x128xf32>

  %heads = tensor.empty(%tokens) : tensor<4x?x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%heads : tensor<4x?x32xf32>) -> tensor<4x?x32xf32>
  %q = linalg.contract indexing_maps = #project ins(%x, %wq : tensor<?x128xf32>, tensor<4x32x128xf32>) outs(%zeros : tensor<4x?x32xf32>) -> tensor<4x?x32xf32>
  %k = linalg.contract indexing_maps = #project ins(%x, %wk : tensor<?x128xf32>, tensor<4x32x128xf32>) outs(%zeros : tensor<4x?x32xf32>) -> tensor<4x?x32xf32>
  %v = linalg.contract indexing_maps = #project ins(%x, %wv : tensor<?x128xf32>, tensor<4x32x128xf32>) outs(%zeros : tensor<4x?x32xf32>) -> tensor<4x?x32xf32>
  %attended = iree_linalg_ext.attention <indexing_maps = #attend>
      ins(%q, %k, %v, %scale : tensor<4x?x32xf32>, tensor<4x?x32xf32>, tensor<4x?x32xf32>, f32) outs(%heads : tensor<4x?x32xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<4x?x32xf32>
  %y = linalg.contract indexing_maps = #merge ins(%attended, %wo : tensor<4x?x32xf32>, tensor<128x4x32xf32>) outs(%x : tensor<?x128xf32>) -> tensor<?x128xf32>

  %wide = tensor.empty(%tokens) : tensor<?x512xf32>
  %wide_zeros = linalg.fill ins(%zero : f32) outs(%wide : tensor<?x512xf32>) -> tensor<?x512xf32>
  %hidden = linalg.contract indexing_maps = #linear ins(%y, %up : tensor<?x128xf32>, tensor<512x128xf32>) outs(%wide_zeros : tensor<?x512xf32>) -> tensor<?x512xf32>
  %relu = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%hidden : tensor<?x512xf32>) outs(%wide : tensor<?x512xf32>) {
  ^bb0(%in: f32, %unused: f32):
    %positive = arith.maximumf %in, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<?x512xf32>
  %out = linalg.contract indexing_maps = #linear ins(%relu, %down : tensor<?x512xf32>, tensor<128x512xf32>) outs(%y : tensor<?x128xf32>) -> tensor<?x128xf32>
  return %out : tensor<?x128xf32>
}
