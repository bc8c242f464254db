// RUN: dimopt %s --multiway-split="dimension=0 chunk-sizes=2" --check-each | filecheck %s

// The loop that is not cut has a known extent, which must be static in both operands or neither.
// CHECK-LABEL: func.func @broadcast_of_known_size
// CHECK: linalg.broadcast ins(%{{.+}} : tensor<8xi32>) outs(%{{.+}} : tensor<2x8xi32>)
// CHECK: linalg.broadcast ins(%{{.+}} : tensor<8xi32>) outs(%{{.+}} : tensor<3x8xi32>)
func.func @broadcast_of_known_size(%row: tensor<?xi32>) -> tensor<5x?xi32> {
  %c8 = arith.constant 8 : index
  %empty = tensor.empty(%c8) : tensor<5x?xi32>
  %r = linalg.broadcast ins(%row : tensor<?xi32>) outs(%empty : tensor<5x?xi32>) dimensions = [0]
  return %r : tensor<5x?xi32>
}
