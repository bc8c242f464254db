// Programs that print give the same text under dimopt-run as under mlir-runner.
// REQUIRES: mlir-opt, mlir-runner
// RUN: %python %S/Inputs/same_as_runner.py %mlir-opt %mlir-runner %S/vector.mlir %S/printing.mlir \
// RUN:   %S/index-and-complex.mlir %S/parallel-and-switch.mlir | filecheck %s

// CHECK: vector.mlir: {{[1-9][0-9]*}} lines agree at 4 stages
// CHECK: printing.mlir: {{[1-9][0-9]*}} lines agree at 4 stages
// CHECK: index-and-complex.mlir: {{[1-9][0-9]*}} lines agree at 4 stages
// CHECK: parallel-and-switch.mlir: {{[1-9][0-9]*}} lines agree at 4 stages
