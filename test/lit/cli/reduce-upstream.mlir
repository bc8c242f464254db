// The miscompile that docs/miscompiles.md walks through.
// REQUIRES: mlir-opt
// RUN: dimopt-reduce %root/examples/quantized_layer.mlir \
// RUN:   --against='%mlir-opt --linalg-specialize-generic-ops' 2>&1 | filecheck %s

// CHECK: func.func @main(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi64>, %arg2: tensor<1x1xi32>)
// CHECK-NEXT: linalg.generic
// CHECK: reduced 22 ops to 8
// CHECK: the first op that goes wrong is 'linalg.matmul'
