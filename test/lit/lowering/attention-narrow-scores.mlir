// RUN: dimopt %s --decompose-attention --check-each | filecheck %s

// A region that changes nothing does not round the scores to its own type.
// CHECK-LABEL: func.func @narrow_scores
// CHECK-NOT:   arith.truncf
#q = affine_map<(m, h, s, n) -> (m, h)>
#k = affine_map<(m, h, s, n) -> (s, h)>
#v = affine_map<(m, h, s, n) -> (s, n)>
#none = affine_map<(m, h, s, n) -> ()>
#out = affine_map<(m, h, s, n) -> (m, n)>
!m = tensor<3x3xf32>
func.func @narrow_scores(%q: !m, %k: !m, %v: !m, %scale: f32) -> !m {
  %r = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #out]}
      ins(%q, %k, %v, %scale : !m, !m, !m, f32) outs(%v : !m) {
  ^bb0(%score: f16):
    iree_linalg_ext.yield %score : f16
  } -> !m
  return %r : !m
}
