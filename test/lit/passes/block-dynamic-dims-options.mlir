// RUN: dimopt %s --block-dynamic-dims=max-factor=32 --block-dynamic-dims=max-factor=32 --check-each | filecheck %s --check-prefix=LIMIT
// RUN: dimopt %s --block-dynamic-dims=ops=linalg.fill --check-each | filecheck %s --check-prefix=OPS
// RUN: dimopt %s --block-dynamic-dims=reductions=false --explain -o %t 2>&1 | filecheck %s --check-prefix=WHY
// RUN: dimopt %s --block-dynamic-dims --explain=json -o %t 2>&1 | filecheck %s --check-prefix=JSON

// LIMIT: linalg.fill {{.*}} -> tensor<?x24xf32>
// LIMIT: linalg.generic {{.*}} ins({{.*}} : tensor<?x?x24xf32>, tensor<?x24xf32>)

// OPS: linalg.fill {{.*}} -> tensor<?x48xf32>
// OPS: linalg.matvec

// JSON:      "pass": "block-dynamic-dims",
// JSON:      "divisor": 48,
// JSON-NEXT: "divisor_line": 22,
// JSON-NEXT: "factor": 48,
// JSON:      "blocked": 2,
// JSON-NEXT: "dynamic": 3
func.func @main(%a: tensor<?x?xf32>, %out: tensor<?xf32>, %n: index, %x: f32) -> tensor<?xf32> {
  // WHY: options.mlir:24:13: remark: s1 (axis 0 of 'tensor<?xf32>'), in 1 op, is in [48, 96] and a multiple of 48 (from line 22): blocked by 48
  // WHY: options.mlir:25:8: remark: {{.*}} left whole, as 'linalg.matvec' is in the way: it reduces over that axis
  // WHY: options.mlir:25:8: remark: {{.*}} no divisor is known; state one with --assume-dims='dim=s0 multiple-of=N'
  %size = util.assume.int %n<umin = 1, umax = 100, udiv = 48> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %r = linalg.matvec ins(%a, %filled : tensor<?x?xf32>, tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
// WHY: remark: blocked 1 of 3 dynamic loops
