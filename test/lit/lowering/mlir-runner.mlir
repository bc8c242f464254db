// REQUIRES: mlir-runner

// What LLVM compiles from each lowered program computes what dimopt-run computes from its source.

// RUN: dimopt %S/linalg-to-loops.mlir --convert-linalg-to-loops --lower-affine > %t.loops
// RUN: %python %S/Inputs/agree.py %S/linalg-to-loops.mlir %t.loops

// RUN: dimopt %S/attention.mlir --decompose-attention > %t.attention
// RUN: %python %S/Inputs/agree.py %S/attention.mlir %t.attention

// RUN: dimopt %S/linalg-ext.mlir --lower-to-upstream > %t.ext
// RUN: %python %S/Inputs/agree.py %S/linalg-ext.mlir %t.ext

// RUN: dimopt %S/to-upstream.mlir --lower-to-upstream=assert-assumptions > %t.upstream
// RUN: %python %S/Inputs/agree.py %S/to-upstream.mlir %t.upstream
