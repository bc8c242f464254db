// RUN: dimopt %s --transform-preload-library=transform-library-paths=%S/Inputs/tiling-library.mlir --transform-interpreter --transform-erase-schedule --check-each | filecheck %s
// RUN: dimopt %s --transform-preload-library=transform-library-paths=%S/Inputs/tiling-library.mlir --transform-interpreter=entry-point=own --transform-erase-schedule | filecheck %s --check-prefixes=PRINTED,CHECK
// RUN: not dimopt %s --transform-preload-library=transform-library-paths=%S/Inputs/missing.mlir 2>&1 | filecheck %s --check-prefix=MISSING

// MISSING: error: cannot read the transform library

// PRINTED: IR printer: before
// PRINTED-NEXT: linalg.exp ins(%arg0 : tensor<25xf32>)

// CHECK-LABEL: func.func @main
// CHECK: linalg.exp {{.*}} -> tensor<12xf32>
// CHECK: linalg.exp {{.*}} -> tensor<13xf32>
// CHECK-NOT: linalg.exp ins
// CHECK-NOT: transform
func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @halve(!transform.any_op {transform.consumed})
  transform.named_sequence @own(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.print %op {name = "before"} : !transform.any_op
    transform.include @halve failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}
