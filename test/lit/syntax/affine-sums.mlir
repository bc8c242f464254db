// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s | dimopt --mlir-print-local-scope | filecheck %s

// A sum nested on the right prints with no brackets, so it must already be what reading gives.
// CHECK-LABEL: func.func @nested_sums
// CHECK: affine_map<(d0, d1) -> (d0 - d1 + 2, d0 * 2 + d1, d0 * 3 + 5)>
func.func @nested_sums(%a: index, %b: index) -> index {
  %r = affine.min affine_map<(d0, d1) -> (d0 + (2 - d1), d0 + (d0 + d1), (d0 + d0) + (d0 + 5))>(%a, %b)
  return %r : index
}
