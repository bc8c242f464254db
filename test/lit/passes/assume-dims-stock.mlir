// REQUIRES: mlir-opt
// RUN: dimopt %s --assume-dims="argument=0 axis=0 multiple-of=16 min=16 max=4096" --block-dynamic-dims \
// RUN:   --canonicalize | %mlir-opt | filecheck %s

// The fact, and the blocking that follows from it, need no op of IREE's.
// CHECK: cf.assert %{{.+}}, "axis 0 of argument 0 must be a multiple of 16"
// CHECK: tensor.expand_shape %arg0 {{.*}} into tensor<?x16x8xf32>
// CHECK: outs(%{{.+}} : tensor<?x16x4xf32>)
func.func @main(%a: tensor<?x8xf32>, %b: tensor<8x4xf32>, %c: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x4xf32>) outs(%c : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
