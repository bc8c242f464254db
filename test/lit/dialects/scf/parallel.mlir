// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @parallel(%arg0: f32, %arg1: index) {
    scf.parallel (%arg2, %arg3) = (%arg1, %arg1) to (%arg1, %arg1) step (%arg1, %arg1) {
      scf.reduce
    } {note}
    %0 = scf.parallel (%arg2) = (%arg1) to (%arg1) step (%arg1) init (%arg0) -> f32 {
      scf.reduce(%arg0 : f32) {
      ^bb0(%arg3: f32, %arg4: f32):
        scf.reduce.return %arg3 : f32
      }
    }
    return
  }
}
