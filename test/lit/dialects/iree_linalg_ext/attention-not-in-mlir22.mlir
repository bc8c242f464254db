// RUN: dimopt %s --syntax=mlir22 --verify-diagnostics

#q = affine_map<(m, h, s, n) -> (m, h)>
#k = affine_map<(m, h, s, n) -> (s, h)>
#v = affine_map<(m, h, s, n) -> (s, n)>
#none = affine_map<(m, h, s, n) -> ()>
#out = affine_map<(m, h, s, n) -> (m, n)>
#row = affine_map<(m, h, s, n) -> (m)>
!m = tensor<2x2xf32>
!r = tensor<2xf32>
func.func @f(%m: !m, %r: !r, %scale: f32) {
  %0:3 = iree_linalg_ext.online_attention {indexing_maps = [#q, #k, #v, #none, #out, #row, #row]}
      ins(%m, %m, %m, %scale : !m, !m, !m, f32) outs(%m, %r, %r : !m, !r, !r) {
  ^bb0(%score: f32):
    // expected-error @below {{where online attention has no counters}}
    %i = iree_linalg_ext.index 0 : index
    iree_linalg_ext.yield %score : f32
  } -> !m, !r, !r
  return
}
