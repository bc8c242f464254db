// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @parallel(%arg0: vector<4xf32>, %arg1: index, %arg2: memref<?x?xf32>) {
    %0 = affine.parallel (%arg3, %arg4) = (max(0, %arg1), 0) to (min(symbol(%arg1), 4), (%arg1 + 1) floordiv 2) step (1, 2) reduce ("addf") -> (f32) {
      %2 = affine.load %arg2[%arg3, %arg4] : memref<?x?xf32>
      affine.yield %2 : f32
    }
    affine.parallel () = () to () {
    } {note}
    affine.prefetch %arg2[%arg1, %arg1 + 1], write, locality<3>, instr : memref<?x?xf32>
    %1 = affine.vector_load %arg2[%arg1, %arg1] : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %arg0, %arg2[0, %arg1 * 4] : memref<?x?xf32>, vector<4xf32>
    return
  }
}
