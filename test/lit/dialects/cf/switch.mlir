// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @switch(%arg0: f32, %arg1: i32) {
    cf.switch %arg1 : i32, [
      default: ^bb1(%arg0 : f32),
      4294967295: ^bb1(%arg0 : f32),
      3: ^bb3,
      4: ^bb2
    ]
  ^bb1(%0: f32):  // 2 preds: ^bb0, ^bb0
    cf.switch %arg1 : i32, [
      default: ^bb3]
  ^bb2:  // pred: ^bb0
    ub.unreachable
  ^bb3:  // 2 preds: ^bb0, ^bb1
    return
  }
}
