// REQUIRES: mlir-opt
// DEFINE: %{opt} = %mlir-opt %s -o /dev/null --mlir-print-ir-after-all --mlir-disable-threading \
// DEFINE:   --pass-pipeline='builtin.module(func.func(cse,convert-linalg-to-loops),convert-scf-to-cf,convert-to-llvm)'

// RUN: %{opt} 2>&1 | dimopt-check %s --dump=- | filecheck %s
// RUN: %{opt} --mlir-print-ir-module-scope --mlir-print-debuginfo 2>&1 | dimopt-check %s --dump=- | filecheck %s
// RUN: %{opt} --mlir-print-op-generic 2>&1 | dimopt-check %s --dump=- | filecheck %s
// RUN: rm -rf %t && %{opt} --mlir-print-ir-tree-dir=%t && dimopt-check %s --dump=%t | filecheck %s

// CHECK:      1  unchanged     cse
// CHECK-NEXT: 2  agrees        convert-linalg-to-loops
// CHECK-NEXT: 3  agrees        convert-scf-to-cf
// CHECK-NEXT: 4  not checked   convert-to-llvm: {{.*}}llvm.func
// CHECK:      The check had to stop at dump 4 (convert-to-llvm)

func.func @dot(%a: memref<?xi32>, %b: memref<?xi32>, %sum: memref<i32>) {
  linalg.dot ins(%a, %b : memref<?xi32>, memref<?xi32>) outs(%sum : memref<i32>)
  return
}
