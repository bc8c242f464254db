// RUN: dimopt %s --continuous-tile-sizes="dimension=0 target-size=9" --mlir-print-local-scope | filecheck %s --check-prefix=PLAN
// RUN: dimopt %s --continuous-tile-sizes="dimension=0 target-size=9" --multiway-split --check-each | filecheck %s
// RUN: dimopt %s --multiway-split="dimension=0 chunk-sizes=3,0,4 op=linalg.exp" --check-each | filecheck %s --check-prefix=GIVEN
// RUN: not dimopt %s --multiway-split=chunk-sizes=3,-1 2>&1 | filecheck %s --check-prefix=NEGATIVE
// RUN: not dimopt %s --continuous-tile-sizes=target-size=0 2>&1 | filecheck %s --check-prefix=ZERO
// RUN: not dimopt %s --continuous-tile-sizes="dimension=2 target-size=4" 2>&1 | filecheck %s --check-prefix=NOWHERE

// NEGATIVE: multiway-split.mlir:{{[0-9]+}}:8: error: a chunk size must not be negative
// ZERO: multiway-split.mlir:{{[0-9]+}}:8: error: target-size needs a positive integer
// NOWHERE: multiway-split.mlir:{{[0-9]+}}:8: error: {{.*}}dimension 2 does not exist

// PLAN: dimopt.plan = {chunk_sizes = [18, 4, 2, 1], dimension = 0 : i64, tile_sizes = [9, 4, 2, 1]}
// CHECK-LABEL: func.func @uneven
// CHECK: linalg.exp {{.*}} -> tensor<18xf32>
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK: linalg.exp {{.*}} -> tensor<2xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
// GIVEN-LABEL: func.func @uneven
// GIVEN: linalg.exp {{.*}} -> tensor<3xf32>
// GIVEN: linalg.exp {{.*}} -> tensor<4xf32>
// GIVEN: linalg.exp {{.*}} -> tensor<18xf32>
// GIVEN-NOT: linalg.exp ins
func.func @uneven(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}

// PLAN: chunk_sizes = [4, 1]
// CHECK-LABEL: func.func @short
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
// GIVEN-LABEL: func.func @short
// GIVEN: linalg.exp {{.*}} -> tensor<3xf32>
// GIVEN: linalg.exp {{.*}} -> tensor<2xf32>
// GIVEN-NOT: linalg.exp ins
func.func @short(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.exp ins(%a : tensor<5xf32>) outs(%b : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// PLAN: chunk_sizes = affine_map<()[s0] -> ((s0 floordiv 9) * 9, {{.*}}tile_sizes = [9, 8, 4, 2, 1]
// CHECK-LABEL: func.func @dynamic
// CHECK-NOT: affine.min
// CHECK-COUNT-5: linalg.exp ins
// CHECK-NOT: linalg.exp
// GIVEN-LABEL: func.func @dynamic
// GIVEN-COUNT-2: affine.min
func.func @dynamic(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
