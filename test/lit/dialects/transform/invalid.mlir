// RUN: dimopt %s --split-input-file --verify-diagnostics

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{overflow_result is not a valid result index}}
  %0 = transform.split_handle %root {overflow_result = 1} : (!transform.any_op) -> !transform.any_op
}

// -----

// expected-error @below {{must be TransformParamTypeInterface instance}}
%0 = transform.param.constant 1 -> !transform.param<i128>

// -----

// expected-error @below {{can only be attached to operations with symbol tables}}
func.func @f() attributes {transform.with_named_sequence} { return }

// -----

// expected-error @below {{'transform.target_tag' must be a string}}
func.func @f() attributes {transform.target_tag = 1} { return }

// -----

// expected-error @below {{unknown attribute 'transform.with_named_sequences'; did you mean}}
module attributes {transform.with_named_sequences} {}

// -----

// expected-error @below {{'transform.readonly' must be a unit attribute}}
func.func @f() attributes {transform.readonly = 1} { return }

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects at least one handle to replicate}}
  "transform.replicate"(%root) : (!transform.any_op) -> ()
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected valid attribute name}}
  %0 = transform.apply_registered_pass "cse" with options = {"" = 1} to %root
    : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{must be any transform handle or parameter}}
  %0 = transform.split_handle %root : (!transform.any_op) -> !transform.param<f32>
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects result types to implement the same transform interface}}
  %0 = transform.split_handle %root : (!transform.any_op) -> !transform.param<i64>
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected 1 or more operands}}
  %0 = "transform.merge_handles"() : () -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{to match the parameter type ('i32')}}
  %0 = transform.num_associations %root : (!transform.any_op) -> !transform.param<i32>
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{whose value is positive}}
  %0 = transform.get_parent_op %root {nth_parent = 0} : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %c = transform.param.constant 2 : i64 -> !transform.param<i64>
  // expected-error @below {{must be TransformHandleTypeInterface instance}}
  transform.apply_cse to %c : !transform.param<i64>
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected children ops to implement PatternDescriptorOpInterface}}
  transform.apply_patterns to %root {
    // expected-note @below {{op without interface}}
    transform.print
  } : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{attribute 'options' failed to satisfy constraint}}
  %0 = transform.apply_registered_pass "cse" to %root {options = 1} : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %c = transform.param.constant 2 : i64 -> !transform.param<i64>
  // expected-error @below {{a param operand does not have a corresponding param_operand attr}}
  %0 = "transform.apply_registered_pass"(%root, %c) <{pass_name = "cse"}> : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects all results type to be the same}}
  %0:2 = "transform.structured.continuous_tile_sizes"(%root) <{dimension = 0, target_size = 4}> : (!transform.any_op) -> (!transform.any_op, !transform.param<i64>)
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{whose value is non-negative}}
  %0:2 = transform.structured.continuous_tile_sizes %root {dimension = -1, target_size = 4} : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{one argument and one result}}
  %0:3 = transform.structured.multitile_sizes %root {dimension = 0, target_size = 4} : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %c = transform.param.constant 2 : i64 -> !transform.param<i64>
  // expected-error @below {{either a dynamic or a static split point}}
  %0 = "transform.structured.split"(%root, %c) <{dimension = 0, static_chunk_sizes = 2}> : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected 1 or 2 results}}
  "transform.structured.split"(%root) <{dimension = 0, static_chunk_sizes = 2}> : (!transform.any_op) -> ()
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %c = transform.param.constant 2 : i64 -> !transform.param<i64>
  // expected-error @below {{expected 0 dynamic sizes, but has 1}}
  %0 = "transform.structured.tile_using_for"(%root, %c) : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected same number of sizes (1) and scalable sizes (0)}}
  %0 = "transform.structured.tile_using_for"(%root) <{static_sizes = array<i64: 0>}> : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected number of loops to tile (2)}}
  %0:2 = transform.structured.tile_using_for %root tile_sizes [2, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the same number of targets}}
  transform.foreach %root, %root : !transform.any_op, !transform.any_op {
  ^bb0(%one: !transform.any_op):
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects co-indexed targets}}
  transform.foreach %root : !transform.any_op {
  ^bb0(%one: !transform.param<i64>):
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the same number of results as the yield terminator has operands}}
  %0 = transform.foreach %root : !transform.any_op -> !transform.any_op {
  ^bb0(%one: !transform.any_op):
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the types of the terminator operands to match}}
  %0 = transform.sequence %root : !transform.any_op -> !transform.any_op failures(propagate) {
  ^bb0(%one: !transform.any_op):
    // expected-note @below {{terminator}}
    transform.yield
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the entry block to have at least one argument}}
  transform.sequence %root : !transform.any_op failures(propagate) {
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the first entry block argument to be of type}}
  transform.sequence %root : !transform.any_op failures(propagate) {
  ^bb0(%one: !transform.param<i64>):
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects the type of the block argument to match}}
  transform.sequence %root : !transform.any_op failures(propagate) {
  ^bb0(%one: !transform.op<"func.func">):
  }
}

// -----

// expected-note @below {{nested in another possible top-level op}}
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects operands to be provided for a nested op}}
  transform.sequence failures(propagate) {
  ^bb0(%one: !transform.any_op):
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected children ops to implement TransformOpInterface}}
  transform.foreach %root : !transform.any_op {
  ^bb0(%one: !transform.any_op):
    // expected-note @below {{op without interface}}
    %0 = arith.constant 0 : index
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{result #0 has more than one potential consumer}}
  %0 = transform.cast %root : !transform.any_op to !transform.any_op
  // expected-note @below {{used here as operand #0}}
  %1 = transform.structured.generalize %0 : (!transform.any_op) -> !transform.any_op
  // expected-note @below {{used here as operand #0}}
  %2 = transform.structured.generalize %0 : (!transform.any_op) -> !transform.any_op
}

// -----

// expected-note @below {{symbol table operation}}
module {
  // expected-error @below {{expects the parent symbol table to have the 'transform.with_named_sequence' attribute}}
  transform.named_sequence private @other(!transform.any_op {transform.readonly})
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 must be any transform handle or parameter}}
  transform.named_sequence private @other(i32)
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{cannot be both readonly and consumed}}
  transform.named_sequence private @other(!transform.any_op {transform.readonly, transform.consumed})
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{must provide consumed/readonly status}}
  transform.named_sequence private @other(!transform.any_op)
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 is consumed in the body but is not marked as such}}
  transform.named_sequence @main(%op: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{recursion not allowed in named sequences}}
  transform.named_sequence @main() {
    transform.include @main failures(propagate) () : () -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @other(!transform.any_op {transform.readonly})
  transform.named_sequence @main(%op: !transform.any_op {transform.readonly}) {
    // expected-error @below {{does not reference a named transform sequence}}
    transform.include @missing failures(propagate) () : () -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @other(!transform.any_op {transform.readonly})
  transform.named_sequence @main(%op: !transform.any_op {transform.readonly}) {
    // expected-error @below {{incorrect number of operands for callee}}
    transform.include @other failures(propagate) () : () -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @other(!transform.any_op {transform.readonly})
  transform.named_sequence @main(%op: !transform.any_op {transform.readonly}) {
    // expected-error @below {{incorrect number of results for callee}}
    %0 = transform.include @other failures(propagate) (%op) : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{either (packed_)num_threads or (packed_)tile_sizes must be specified}}
  transform.structured.tile_using_forall %op num_threads [2] tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects 2 loop results}}
  transform.structured.fuse %op tile_sizes [2, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expected 4 or more results, but found 3}}
  transform.structured.tile_reduction_using_for %op by tile_sizes = [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects iterator_interchange to be a permutation, found 1, 1}}
  transform.structured.interchange %op iterator_interchange = [1, 1] : (!transform.any_op) -> (!transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects nofold_flags to contain booleans (0/1), found [1, 7]}}
  transform.structured.pad %op {nofold_flags = [1, 7]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects padding_dimensions to contain positive integers, found [1, -7]}}
  transform.structured.pad %op {padding_dimensions = [1, -7]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects as many multiples as padding_dimensions}}
  transform.structured.pad %op pad_to_multiple_of [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{expects transpose_paddings to be a permutation, found [1, 1]}}
  transform.structured.pad %op {transpose_paddings = [[1, 1]]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-error @below {{invalid copy_back_op}}
  transform.structured.pad %op {copy_back_op = "memref.copy"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{handle to scf.for operations}}
  transform.loop.peel %op : (!op) -> (!op, !op)
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{expects distinct interchange values in range [0, 2)}}
  transform.structured.fuse %op tile_sizes [2, 2] interchange [1, 2] : (!op) -> (!op, !op, !op)
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{expected 1 dynamic sizes, but has 0}}
  transform.structured.tile_reduction_using_for %op by tile_sizes = [-9223372036854775808] : (!op) -> (!op, !op, !op, !op)
}
