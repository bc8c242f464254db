// RUN: dimopt %s --continuous-tile="op=linalg.matmul target-sizes=2" --check-each | filecheck %s
// RUN: dimopt %s --continuous-tile="op=linalg.matmul target-sizes=2 in-place" | filecheck %s --check-prefix=IN-PLACE
// RUN: dimopt %s --continuous-tile="target-sizes=2 fuse" --check-each | filecheck %s --check-prefix=FUSED

// IREE cannot reduce into a slice of a tensor that the dispatch only reads.
// CHECK-LABEL: func.func @main
// CHECK-NOT:   linalg.fill
// CHECK:       scf.for
// CHECK:         %[[EMPTY:.+]] = tensor.empty() : tensor<2x4xf32>
// CHECK-NEXT:    %[[FILL:.+]] = linalg.fill {{.*}} outs(%[[EMPTY]] :
// CHECK-NEXT:    linalg.matmul {{.*}} outs(%[[FILL]] :

// IN-PLACE:      linalg.fill
// IN-PLACE:      scf.for
// IN-PLACE-NOT:  linalg.copy

// FUSED-LABEL: func.func @main
// FUSED-NOT: linalg
// FUSED: scf.for
// FUSED:   linalg.fill {{.*}} -> tensor<2x4xf32>
// FUSED:   linalg.matmul {{.*}} -> tensor<2x4xf32>
// FUSED:   linalg.broadcast {{.*}} : tensor<2x4xf32>)
// FUSED:   linalg.add {{.*}} -> tensor<2x4xf32>
// FUSED:   linalg.abs {{.*}} -> tensor<2x4xf32>
// FUSED: scf.for
// FUSED:   linalg.fill {{.*}} -> tensor<1x4xf32>
// FUSED:   linalg.matmul {{.*}} -> tensor<1x4xf32>
// FUSED:   linalg.broadcast {{.*}} : tensor<1x4xf32>)
// FUSED:   linalg.add {{.*}} -> tensor<1x4xf32>
// FUSED:   linalg.abs {{.*}} -> tensor<1x4xf32>
func.func @main(%x: tensor<?x5xf32>, %w: tensor<5x4xf32>, %bias: tensor<4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x5xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<?x5xf32>, tensor<5x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  %rows = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : tensor<?x4xf32>) dimensions = [0]
  %sum = linalg.add ins(%product, %rows : tensor<?x4xf32>, tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.abs ins(%sum : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: func.func @accumulates
// CHECK:       scf.for
// CHECK:         %[[COPY:.+]] = linalg.copy
// CHECK-NEXT:    linalg.matmul {{.*}} outs(%[[COPY]] :
func.func @accumulates(%a: tensor<?x3xf32>, %b: tensor<3x3xf32>) -> tensor<?x3xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x3xf32>, tensor<3x3xf32>) outs(%a : tensor<?x3xf32>) -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}
