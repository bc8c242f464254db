// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @branches
func.func @branches(%c: i1, %n: index) {
  // CHECK: cf.assert %arg0, "must \22hold\22"
  cf.assert %c, "must \"hold\""
  // CHECK: cf.cond_br %arg0 weights([3, 1]), ^bb1(%arg1, %arg0 : index, i1), ^bb2
  cf.cond_br %c weights([3, 1]), ^again(%n, %c : index, i1), ^end
^again(%m: index, %d: i1):
  // CHECK: cf.br ^bb1(%0, %1 : index, i1) {note}
  cf.br ^again(%m, %d : index, i1) {note}
^end:
  return
}
