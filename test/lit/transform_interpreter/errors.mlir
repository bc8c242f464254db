// RUN: dimopt %s --transform-interpreter --split-input-file --verify-diagnostics

// expected-error @below {{could not find a nested named sequence with name: __transform_main}}
module {}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{ancestor payload op}}
  // expected-note @below {{nested payload op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{handle to invalidated ops}}
    %alias = transform.cast %op : !transform.any_op to !transform.any_op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %0 = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.print %alias : !transform.any_op
    transform.yield
  }
}

// -----

// Consuming an op invalidates the handles to what is inside it, and no sequence can suppress that.
// expected-note @below {{ancestor payload op}}
func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{nested payload op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-note @below {{handle to invalidated ops}}
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{invalidated by this transform op}}
    %0 = transform.apply_registered_pass "cse" to %f : (!transform.any_op) -> !transform.any_op
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%unused: !transform.any_op):
      // expected-error @below {{op uses a handle invalidated}}
      transform.print %op : !transform.any_op
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{invalidated by this transform op}}
    %0 = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{op uses a handle associated with empty payload}}
    transform.print %op : !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{repeated target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %twice = transform.merge_handles %op, %op : !transform.any_op
    // expected-error @below {{points to a payload entity more than once}}
    %0 = transform.structured.generalize %twice : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{target_size must be positive}}
    %0:2 = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 0} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{dimension 3 does not exist in target op}}
    %0:2 = transform.structured.continuous_tile_sizes %op {dimension = 3, target_size = 4} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  // expected-note @below {{payload op}}
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot compute parametric tile sizes for dynamically shaped payload op}}
    %0:2 = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 4} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{requires exactly one target (got 0)}}
    %0:2 = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 4} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{no multiples of 4 add up to its extent of 25}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to compute multi-size tiling sizes}}
    %0:3 = transform.structured.multitile_sizes %op {dimension = 0, target_size = 8, divisor = 4} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a chunk size must not be negative}}
    %0 = transform.structured.split %op after -2 {dimension = 0} : !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a tile size must not be negative}}
    %0:2 = transform.structured.tile_using_for %op tile_sizes [-2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{too many tiles provided, expected at most 1 found 2}}
    %0:2 = transform.structured.tile_using_for %op tile_sizes [0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expects interchange to be a permutation}}
    %0:2 = transform.structured.tile_using_for %op tile_sizes [2] interchange = [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  // expected-note @below {{size defined here}}
  %late = arith.addi %n, %n : index
  return %r : tensor<8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a size does not dominate the op}}
    %0 = transform.structured.split %op after %size {dimension = 0} : !transform.any_op, !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{target op}}
func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{only applies to structured ops}}
    %0 = transform.structured.split %f after 2 {dimension = 0} : !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %twice = transform.merge_handles %op, %op : !transform.any_op
    // expected-error @below {{prior targets' payload size (1) differs from payload size (2)}}
    transform.foreach %op, %twice : !transform.any_op, !transform.any_op {
    ^bb0(%one: !transform.any_op, %other: !transform.any_op):
    }
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expected to contain 2 payloads but it contains 1 payloads}}
    %0:2 = transform.split_handle %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{target op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{could not find a parent op that matches all requirements}}
    %0 = transform.get_parent_op %op {op_name = "scf.for"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{payload operation}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{incompatible payload operation name expected linalg.fill vs linalg.exp}}
    %0 = transform.cast %op : !transform.any_op to !transform.op<"linalg.fill">
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expected parameter to be an integer attribute}}
    %0 = transform.param.constant "two" -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{unknown pass or pass pipeline: vectorize}}
    %0 = transform.apply_registered_pass "vectorize" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{target payload op}}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot apply transform to itself}}
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{is not a transform op that dimopt can run}}
    "transform.structured.vectorize"(%root) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @other(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{unresolved external named sequence}}
    transform.include @other failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

// The loop runs once, so the patterns replace it by its body.
func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  // expected-note @below {{replaced op}}
  %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{replacement is required because this handle must be updated}}
    %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [25] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @below {{tracking listener failed to find replacement op}}
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.print %loop : !transform.any_op
    transform.yield
  }
}
