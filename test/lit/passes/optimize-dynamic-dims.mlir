// DEFINE: %{layer} = %root/examples/encoder_layer.mlir

// On a CPU the large contractions are packed, and need no static versions.
// RUN: dimopt %{layer} --optimize-dynamic-dims -o %t.mlir 2>&1 | filecheck %s --check-prefix=CPU
// CPU:      remark: optimized @main for cpu
// CPU-NEXT:   decomposed 1 attention op, with at most 256 MiB of scores at a time
// CPU-NEXT:   packed 6 of 7 contractions into tiles of 8 rows
// CPU-NOT:  {{.}}

// RUN: dimopt %t.mlir --optimize-dynamic-dims -o %t.again.mlir 2>&1 | filecheck %s --check-prefix=AGAIN
// RUN: diff %t.mlir %t.again.mlir
// AGAIN: remark: @main is already optimized

// The scores of 300 tokens take more than 1 MiB, so the loop over their rows runs several times.
// RUN: dimopt %{layer} --optimize-dynamic-dims=attention-memory=1 -o %t.pieces.mlir
// RUN: filecheck %s --check-prefix=PIECES --input-file=%t.pieces.mlir
// PIECES:     arith.divui %c131072
// PIECES:     scf.for
// PIECES-NOT: iree_linalg_ext
// RUN: %python %S/Inputs/same_results.py %{layer} %t.pieces.mlir 300

// For CUDA the versions are aligned to 64, and the general one is padded and blocked.
// RUN: dimopt %{layer} --optimize-dynamic-dims='target=cuda sizes=s0:200..300' --explain -o %t.cuda.mlir 2>&1 | filecheck %s --check-prefix=CUDA
// RUN: filecheck %s --check-prefix=BLOCKED --input-file=%t.cuda.mlir
// CUDA:    the pipeline is version-dynamic-dims{max-versions=16 align=64 largest=4096 multiple=16 sizes=s0:200..300},
// CUDA:    s0 has static versions for 200..256, 257..320
// BLOCKED: iree_linalg_ext.attention {{.*}} outs(%{{.+}} : tensor<4x256x32xf32>)
// BLOCKED: iree_linalg_ext.attention {{.*}} outs(%{{.+}} : tensor<4x?x16x32xf32>)
// RUN: %python %S/Inputs/same_results.py %{layer} %t.cuda.mlir 0 7 200 256 257 321

// RUN: not dimopt %s --optimize-dynamic-dims=target=tpu 2>&1 | filecheck %s --check-prefix=TARGET
// TARGET: cpu or cuda

// A contraction with two dynamic sides gets versions for short sizes, also when it is in a callee.
// RUN: dimopt %s --optimize-dynamic-dims --check-each -o /dev/null 2>&1 | filecheck %s
// CHECK: made 8 static versions for s0, s1 from 6 to 64, and a general one for all other sizes
func.func private @product(%a: tensor<?x?xf32>, %b: tensor<?x2xf32>, %c: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x2xf32>) outs(%c : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
func.func @main(%b: tensor<?x2xf32>, %c: tensor<?x2xf32>, %a: tensor<?x?xf32>) -> tensor<?x2xf32> {
  %r = call @product(%a, %b, %c) : (tensor<?x?xf32>, tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
