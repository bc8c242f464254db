// REQUIRES: mlir-opt

// The tables give each named op the maps, loops and body that mlir-opt gives it.
// RUN: %mlir-opt %S/named.mlir --linalg-generalize-named-ops | dimopt --canonicalize > %t.theirs
// RUN: dimopt %S/named.mlir --linalg-generalize-named-ops --canonicalize > %t.ours
// RUN: diff %t.theirs %t.ours

// mlir-opt reads the generic form, and prints what dimopt prints.
// RUN: dimopt %S/named.mlir --mlir-print-op-generic | %mlir-opt | filecheck %S/named.mlir
// RUN: dimopt %S/ops.mlir --mlir-print-op-generic | %mlir-opt | filecheck %S/ops.mlir
// RUN: %mlir-opt %S/ops.mlir --mlir-print-op-generic | dimopt | filecheck %S/ops.mlir
