// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s
// RUN: dimopt %s --syntax=mlir24 | dimopt --syntax=mlir22 | filecheck %s
// RUN: dimopt %s --syntax=mlir24 --mlir-print-op-generic | dimopt --syntax=mlir22 | filecheck %s

module attributes {transform.with_named_sequence} {
  // CHECK: transform.named_sequence private @declared(!transform.any_op {transform.consumed}) -> !transform.any_op
  transform.named_sequence private @declared(!transform.any_op {transform.consumed}) -> !transform.any_op
  // CHECK: transform.named_sequence @identity(%arg0: !transform.any_op {transform.readonly}) -> !transform.any_op {
  transform.named_sequence @identity(%arg0: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.yield %arg0 : !transform.any_op
  }
  // CHECK: transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    // CHECK: transform.structured.match ops{["linalg.matmul"]} interface{LinalgOp} attributes {a = 1 : i64} filter_result_type = f32 filter_operand_types = [f32] in %arg0 : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.match ops{["linalg.matmul"]} interface{LinalgOp} attributes {a = 1 : i64} filter_result_type = f32 filter_operand_types = [f32] in %arg0 : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.include @identity failures(propagate) (%0) : (!transform.any_op) -> !transform.any_op
    %1 = transform.include @identity failures(propagate) (%0) : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.sequence %arg0 : !transform.any_op -> !transform.any_op failures(suppress) {
    %2 = transform.sequence %arg0 : !transform.any_op -> !transform.any_op failures(suppress) {
    ^bb0(%arg1: !transform.any_op):
      // CHECK: yield %arg1 : !transform.any_op
      yield %arg1 : !transform.any_op
    }
    // CHECK: transform.sequence %arg0, %0 : (!transform.any_op, !transform.any_op) failures(suppress) attributes {x} {
    transform.sequence %arg0, %0 : (!transform.any_op, !transform.any_op) failures(suppress) attributes {x} {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.any_op):
    }
    // CHECK: transform.foreach %0, %1 : !transform.any_op, !transform.any_op -> !transform.any_op {
    %3 = transform.foreach %0, %1 : !transform.any_op, !transform.any_op -> !transform.any_op {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.any_op):
      transform.yield %arg1 : !transform.any_op
    }
    // CHECK: transform.foreach %0, %1 with_zip_shortest : !transform.any_op, !transform.any_op {
    transform.foreach %0, %1 with_zip_shortest : !transform.any_op, !transform.any_op {
    ^bb0(%arg1: !transform.any_op, %arg2: !transform.any_op):
    }
    // CHECK: transform.split_handle %0 {fail_on_payload_too_small = false, overflow_result = 1 : i64, pass_through_empty_handle = false} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %4:2 = transform.split_handle %0 {fail_on_payload_too_small = false, overflow_result = 1 : i64, pass_through_empty_handle = false} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK: transform.merge_handles deduplicate %0, %1 : !transform.any_op
    %5 = transform.merge_handles deduplicate %0, %1 : !transform.any_op
    // CHECK: transform.replicate num(%0) %1 : !transform.any_op, !transform.any_op
    %6 = transform.replicate num(%0) %1 : !transform.any_op, !transform.any_op
    // CHECK: transform.param.constant 3 : i64 -> !transform.param<i64>
    %7 = transform.param.constant 3 : i64 -> !transform.param<i64>
    // CHECK: transform.get_parent_op %0 {allow_empty_results, deduplicate, isolated_from_above, nth_parent = 2 : i64, op_name = "func.func"} : (!transform.any_op) -> !transform.any_op
    %8 = transform.get_parent_op %0 {allow_empty_results, deduplicate, isolated_from_above, nth_parent = 2 : i64, op_name = "func.func"} : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.get_parent_op %0 : (!transform.any_op) -> !transform.any_op
    %9 = transform.get_parent_op %0 : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.apply_patterns to %0 {
    transform.apply_patterns to %0 {
      // CHECK: transform.apply_patterns.canonicalization
      transform.apply_patterns.canonicalization
      // CHECK: transform.apply_patterns.linalg.tiling_canonicalization
      transform.apply_patterns.linalg.tiling_canonicalization
    // CHECK: } {apply_cse, max_iterations = 3 : i64, max_num_rewrites = 4 : i64} : !transform.any_op
    } {apply_cse, max_iterations = 3 : i64, max_num_rewrites = 4 : i64} : !transform.any_op
    // CHECK: transform.apply_patterns to %0 {
    transform.apply_patterns to %0 {
    // CHECK: } : !transform.any_op
    } : !transform.any_op
    // CHECK: transform.apply_cse to %0 : !transform.any_op
    transform.apply_cse to %0 : !transform.any_op
    // CHECK: transform.apply_dce to %0 : !transform.any_op
    transform.apply_dce to %0 : !transform.any_op
    // CHECK: transform.apply_registered_pass "continuous-tile" with options = {"op" = "linalg.matmul", "target-sizes" = [4 : i64, %7]} to %9 : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    %10 = transform.apply_registered_pass "continuous-tile" with options = {"op" = "linalg.matmul", "target-sizes" = [4 : i64, %7]} to %9 : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    // CHECK: transform.print %0 {assume_verified, name = "x", skip_regions, use_local_scope} : !transform.any_op
    transform.print %0 {assume_verified, name = "x", skip_regions, use_local_scope} : !transform.any_op
    // CHECK: transform.print
    transform.print
    // CHECK: transform.debug.emit_remark_at %0, "hi" : !transform.any_op
    transform.debug.emit_remark_at %0, "hi" : !transform.any_op
    // CHECK: transform.debug.emit_param_as_remark %7, "hi" at %0 : !transform.param<i64>, !transform.any_op
    transform.debug.emit_param_as_remark %7, "hi" at %0 : !transform.param<i64>, !transform.any_op
    // CHECK: transform.structured.continuous_tile_sizes %0 {dimension = 0 : i64, target_size = 9 : i64} : (!transform.any_op) -> !transform.param<i64>
    %tile_sizes, %chunk_sizes = transform.structured.continuous_tile_sizes %0 {dimension = 0 : i64, target_size = 9 : i64} : (!transform.any_op) -> !transform.param<i64>
    // CHECK: transform.structured.multitile_sizes %0 {dimension = 0 : i64, divisor = 2 : i64, target_size = 9 : i64} : (!transform.any_op) -> !transform.param<i64>
    %low_size, %high_size, %split_point = transform.structured.multitile_sizes %0 {dimension = 0 : i64, divisor = 2 : i64, target_size = 9 : i64} : (!transform.any_op) -> !transform.param<i64>
    // CHECK: transform.structured.split %10 after %chunk_sizes {dimension = 0 : i64, multiway} : !transform.any_op, !transform.param<i64>
    %11 = transform.structured.split %10 after %chunk_sizes  {dimension = 0 : i64, multiway} : !transform.any_op, !transform.param<i64>
    // CHECK: transform.structured.split %8 after 3 {dimension = 0 : i64} : !transform.any_op
    %12 = transform.structured.split %8 after 3  {dimension = 0 : i64} : !transform.any_op
    // CHECK: transform.structured.tile_using_for %2 tile_sizes [%low_size, 0, 4, [2]{{\]}} interchange = [1, 0] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %tiled_linalg_op, %loops:3 = transform.structured.tile_using_for %2 tile_sizes [%low_size, 0, 4, [2]] interchange = [1, 0] : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    // CHECK: transform.structured.generalize %tiled_linalg_op : (!transform.any_op) -> !transform.any_op
    %13 = transform.structured.generalize %tiled_linalg_op : (!transform.any_op) -> !transform.any_op
    // CHECK: transform.cast %13 : !transform.any_op to !transform.op<"linalg.generic">
    %14 = transform.cast %13 : !transform.any_op to !transform.op<"linalg.generic">
    // CHECK: transform.annotate %13 "a" = %7 : !transform.any_op, !transform.param<i64>
    transform.annotate %13 "a" = %7 : !transform.any_op, !transform.param<i64>
    // CHECK: transform.num_associations %13 : (!transform.any_op) -> !transform.param<i64>
    %15 = transform.num_associations %13 : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}
