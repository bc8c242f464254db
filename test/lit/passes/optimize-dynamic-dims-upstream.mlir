// Stock MLIR compiles the optimized model, which gives the same results in and beside a version.
// REQUIRES: mlir-opt, mlir-runner
// RUN: dimopt %root/examples/encoder_layer.mlir --optimize-dynamic-dims=sizes=s0:6..8 --lower-to-upstream -o %t.mlir
// RUN: %python %S/Inputs/same_results.py --stock %root/examples/encoder_layer.mlir %t.mlir 7 11 | filecheck %s

// CHECK:      size 7: 896 elements agree
// CHECK-NEXT: size 11: 1408 elements agree
