// RUN: dimopt %s --decompose-attention --check-each > %t
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=GONE < %t

// GONE-NOT: iree_linalg_ext

#q = affine_map<(b, m, h, s, n) -> (b, m, h)>
#k = affine_map<(b, m, h, s, n) -> (s, h)>
#v = affine_map<(b, m, h, s, n) -> (n, s)>
#none = affine_map<(b, m, h, s, n) -> ()>
#mask = affine_map<(b, m, h, s, n) -> (m, s)>
#out = affine_map<(b, m, h, s, n) -> (b, m, n)>
#row = affine_map<(b, m, h, s, n) -> (b, m)>

// inputs: 2x3x4xf16 5x4xf16 2x5xf16 f16=0.125 3x5xf16
// CHECK-LABEL: func.func @float_mask
// CHECK: arith.constant 1.44269502 : f32
// CHECK: tensor.empty(%{{.*}}) : tensor<2x3x?xf32>
// CHECK: arith.maximumf
// CHECK: math.exp2
// CHECK: arith.truncf %{{.*}} : f32 to f16
func.func @float_mask(%q: tensor<2x3x4xf16>, %k: tensor<?x4xf16>, %v: tensor<2x?xf16>, %scale: f16, %mask: tensor<3x?xf16>) -> tensor<2x3x2xf16> {
  %empty = tensor.empty() : tensor<2x3x2xf16>
  %0 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #mask, #out]}
      ins(%q, %k, %v, %scale, %mask : tensor<2x3x4xf16>, tensor<?x4xf16>, tensor<2x?xf16>, f16, tensor<3x?xf16>)
      outs(%empty : tensor<2x3x2xf16>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x3x2xf16>
  return %0 : tensor<2x3x2xf16>
}

// The head loop is summed away, so the counter of `s` is that of loop 2. The last row is all masked.
// inputs: 2x3x4xf32 5x4xf32 2x5xf32 f32=0.1 3x5xi8=1,2,3,0,1,1,1,1,1,1,0,2,0,2,0
// CHECK-LABEL: func.func @integer_mask
// CHECK: linalg.index 2
// CHECK: arith.trunci %{{.*}} : i8 to i1
func.func @integer_mask(%q: tensor<2x3x4xf32>, %k: tensor<5x4xf32>, %v: tensor<2x5xf32>, %scale: f32, %mask: tensor<3x5xi8>) -> tensor<2x3x2xf32> {
  %empty = tensor.empty() : tensor<2x3x2xf32>
  %0 = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #mask, #out]}
      ins(%q, %k, %v, %scale, %mask : tensor<2x3x4xf32>, tensor<5x4xf32>, tensor<2x5xf32>, f32, tensor<3x5xi8>)
      outs(%empty : tensor<2x3x2xf32>) {
  ^bb0(%score: f32):
    %s = iree_linalg_ext.index 3 : index
    %narrow = arith.index_cast %s : index to i32
    %bias = arith.sitofp %narrow : i32 to f32
    %biased = arith.subf %score, %bias : f32
    iree_linalg_ext.yield %biased : f32
  } -> tensor<2x3x2xf32>
  return %0 : tensor<2x3x2xf32>
}

// inputs: 2x3x4xf32 5x4xf32 2x5xf32 f32=0.1 2x3x2xf32 2x3xf32 2x3xf32
// CHECK-LABEL: func.func @online_on_buffers
// CHECK:     memref.alloc
// CHECK-NOT: math.exp2
// CHECK:     memref.dealloc
func.func @online_on_buffers(%q: memref<2x3x4xf32>, %k: memref<?x4xf32>, %v: memref<2x?xf32>, %scale: f32,
    %out: memref<2x3x2xf32>, %max: memref<2x3xf32>, %sum: memref<2x3xf32>) {
  iree_linalg_ext.online_attention {indexing_maps = [#q, #k, #v, #none, #out, #row, #row], decomposition_config = {use_exp2 = false}}
      ins(%q, %k, %v, %scale : memref<2x3x4xf32>, memref<?x4xf32>, memref<2x?xf32>, f32)
      outs(%out, %max, %sum : memref<2x3x2xf32>, memref<2x3xf32>, memref<2x3xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  }
  return
}
