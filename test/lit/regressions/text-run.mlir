// RUN: not dimopt-run %s --function=true_as_index 2>&1 | filecheck %s --check-prefix=INDEX
// RUN: not dimopt-run %s --function=too_wide 2>&1 | filecheck %s --check-prefix=WIDE

// An index is cast with its sign, here as in the lowering.
// INDEX: 'iree_linalg_ext.gather' op is out of bounds{{.*}}-1
func.func @true_as_index() -> tensor<2xi32> {
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  %at = arith.constant dense<[true, false]> : tensor<2xi1>
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%table, %at : tensor<2xi32>, tensor<2xi1>)
      outs(%table : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// WIDE: error: 'arith.constant' op cannot be run: there is no arithmetic for the type 'i16777215'
func.func @too_wide() -> i16777215 {
  %r = arith.constant 8 : i16777215
  return %r : i16777215
}
