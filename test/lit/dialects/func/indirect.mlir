// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func private @g(f32) -> i32
  func.func @indirect(%arg0: f32) {
    %f = constant @g : (f32) -> i32
    %0 = call_indirect %f(%arg0) : (f32) -> i32
    return
  }
}
