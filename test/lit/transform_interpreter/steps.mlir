// RUN: dimopt %s --transform-interpreter --transform-erase-schedule --check-each --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func.func @by_params
// CHECK: linalg.exp {{.*}} -> tensor<9xf32>
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK: linalg.exp {{.*}} -> tensor<2xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
func.func @by_params(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 9} : (!transform.any_op) -> !transform.param<i64>
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.param<i64>
    transform.foreach %parts, %tiles : !transform.any_op, !transform.param<i64> {
    ^bb0(%part: !transform.any_op, %size: !transform.param<i64>):
      %tiled, %loop = transform.structured.tile_using_for %part tile_sizes [%size] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    }
    // expected-remark @below {{tiles 9 : i64, 4 : i64, 2 : i64, 1 : i64}}
    transform.debug.emit_param_as_remark %tiles, "tiles" : !transform.param<i64>
    // expected-remark @below {{18 : i64, 4 : i64, 2 : i64, 1 : i64}}
    transform.debug.emit_param_as_remark %chunks : !transform.param<i64>
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @below_the_target
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
func.func @below_the_target(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.exp ins(%a : tensor<5xf32>) outs(%b : tensor<5xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 8} : (!transform.any_op) -> !transform.param<i64>
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.param<i64>
    transform.foreach %parts, %tiles : !transform.any_op, !transform.param<i64> {
    ^bb0(%part: !transform.any_op, %size: !transform.param<i64>):
      %tiled, %loop = transform.structured.tile_using_for %part tile_sizes [%size] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}

// -----

// There are as many pieces as tile sizes, and each tile is static.
// CHECK-LABEL: func.func @dynamic
// CHECK: linalg.exp {{.*}} -> tensor<6xf32>
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK: linalg.exp {{.*}} -> tensor<2xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
func.func @dynamic(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 6} : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.any_op
    transform.foreach %parts, %tiles : !transform.any_op, !transform.any_op {
    ^bb0(%part: !transform.any_op, %size: !transform.any_op):
      %tiled, %loop = transform.structured.tile_using_for %part tile_sizes [%size] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @pruned
// CHECK: linalg.exp {{.*}} -> tensor<16xf32>
// CHECK: linalg.exp {{.*}} -> tensor<8xf32>
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK-NOT: linalg.exp ins
func.func @pruned(%size: index, %a: tensor<4096xf32>) -> tensor<?xf32> {
  %n = util.assume.int %size<umin = 0, umax = 4096, udiv = 4> : index
  %t = tensor.extract_slice %a[0] [%n] [1] : tensor<4096xf32> to tensor<?xf32>
  %r = linalg.exp ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 16} : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.any_op
    transform.foreach %parts, %tiles : !transform.any_op, !transform.any_op {
    ^bb0(%part: !transform.any_op, %size: !transform.any_op):
      %tiled, %loop = transform.structured.tile_using_for %part tile_sizes [%size] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @two_sizes
// CHECK: linalg.exp {{.*}} -> tensor<3xf32>
// CHECK: linalg.exp {{.*}} -> tensor<4xf32>
// CHECK-NOT: linalg.exp ins
func.func @two_sizes(%a: tensor<13xf32>, %b: tensor<13xf32>) -> tensor<13xf32> {
  %r = linalg.exp ins(%a : tensor<13xf32>) outs(%b : tensor<13xf32>) -> tensor<13xf32>
  return %r : tensor<13xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %low, %high, %at = transform.structured.multitile_sizes %op {dimension = 0, target_size = 4} : (!transform.any_op) -> !transform.param<i64>
    %first, %second = transform.structured.split %op after %at {dimension = 0} : !transform.any_op, !transform.param<i64>
    %0:2 = transform.structured.tile_using_for %first tile_sizes [%low] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %1:2 = transform.structured.tile_using_for %second tile_sizes [%high] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// A split point from the payload is clamped at both ends.
// CHECK-LABEL: func.func @clamped
// CHECK: %[[POSITIVE:.+]] = affine.max
// CHECK: %[[AT:.+]] = affine.min {{.*}}[%[[POSITIVE]]{{\]}}
// CHECK: tensor.extract_slice %arg0[0] [%[[AT]]{{\]}}
func.func @clamped(%a: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %at = arith.addi %n, %n : index
  %r = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %at = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.split %op after %at {dimension = 0} : !transform.any_op, !transform.any_op
    transform.yield
  }
}

// -----

// A suppressed failure leaves its target as it was, and the next step runs.
// CHECK-LABEL: func.func @suppressed
// CHECK: linalg.exp {{.*}} -> tensor<25xf32>
// CHECK-NOT: linalg.exp ins
func.func @suppressed(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @attempt(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %none = transform.structured.split %op after 2 {dimension = 5} : !transform.any_op
    %count = transform.num_associations %none : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{0 : i64}}
    transform.debug.emit_param_as_remark %count : !transform.param<i64>
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @attempt failures(suppress) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

// Handles follow their ops through the patterns.
// CHECK-LABEL: func.func @cleaned
// CHECK: scf.for
// CHECK: linalg.generic
// CHECK-SAME: tensor<5xf32>
// CHECK-SAME: {step = 5 : i64}
// expected-remark @below {{parent}}
func.func @cleaned(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %five = transform.param.constant 5 : i64 -> !transform.param<i64>
    %sizes = transform.replicate num(%op) %five : !transform.any_op, !transform.param<i64>
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [%sizes] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    %f = transform.get_parent_op %tiled {isolated_from_above} : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } {apply_cse} : !transform.any_op
    transform.apply_dce to %f : !transform.any_op
    %generic = transform.structured.generalize %tiled : (!transform.any_op) -> !transform.any_op
    transform.annotate %generic "step" = %five : !transform.any_op, !transform.param<i64>
    transform.debug.emit_remark_at %f, "parent" : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @by_pass
// CHECK: linalg.exp {{.*}} -> tensor<16xf32>
// CHECK: linalg.exp {{.*}} -> tensor<8xf32>
// CHECK: linalg.exp {{.*}} -> tensor<1xf32>
// CHECK-NOT: linalg.exp ins
func.func @by_pass(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.param.constant 16 : i64 -> !transform.param<i64>
    %0 = transform.apply_registered_pass "continuous-tile" with options = {"target-sizes" = [%size]} to %f : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}

// -----

// An older script has no named sequence.
// CHECK-LABEL: func.func @unnamed
// CHECK: linalg.exp {{.*}} -> tensor<20xf32>
// CHECK: linalg.exp {{.*}} -> tensor<5xf32>
// CHECK-NOT: linalg.exp ins
func.func @unnamed(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %op = transform.structured.match interface{LinalgOp} filter_result_type = tensor<25xf32> in %root : (!transform.any_op) -> !transform.any_op
  %0 = transform.structured.split %op after 20 {dimension = 0} : !transform.any_op
}
