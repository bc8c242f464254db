// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func.func @poison
func.func @poison() {
  // CHECK: %0 = ub.poison : i32
  %0 = ub.poison : i32
  // CHECK: %1 = ub.poison : tensor<4xf32>
  %1 = ub.poison <#ub.poison> : tensor<4xf32>
  return
}
