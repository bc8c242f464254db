// RUN: dimopt %s --continuous-tile=target-sizes=2 --explain --verify-diagnostics
// RUN: dimopt %s --multiway-split="dimension=0 chunk-sizes=2" --explain --verify-diagnostics

// Each op verifies only because a loop is dynamic, and a static piece of it would not.

func.func @sizes_disagree(%a: tensor<?x2xf32>, %b: tensor<3xf32>, %c: tensor<?xf32>) {
  // expected-remark @below {{axis 0 of operand #1 does not fit the loops}}
  %r = linalg.matvec ins(%a, %b : tensor<?x2xf32>, tensor<3xf32>)
      outs(%c : tensor<?xf32>) -> tensor<?xf32>
  return
}

#before = affine_map<(i) -> (i - 1)>
#here = affine_map<(i) -> (i)>
func.func @starts_before_the_axis(%a: tensor<?xf32>) {
  // expected-remark @below {{axis 0 of operand #0 does not fit the loops}}
  %r = linalg.generic {indexing_maps = [#before, #here], iterator_types = ["parallel"]}
      ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?xf32>
  return
}
