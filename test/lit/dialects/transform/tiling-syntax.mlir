// RUN: dimopt %s | dimopt | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s
// RUN: dimopt %s --syntax=mlir24 | dimopt | filecheck %s --check-prefix=NEWEST
// RUN: dimopt %s --syntax=mlir24 --mlir-print-op-generic | dimopt --syntax=mlir22 | filecheck %s
// RUN: not dimopt %s --syntax=mlir19 2>&1 | filecheck %s --check-prefix=OLD

!op = !transform.any_op
!size = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @steps(%op: !op, %size: !size, %for: !transform.op<"scf.for">) {
    // CHECK: %transformed, %loops:2 = transform.structured.fuse %arg0 tile_sizes [2, %arg1] interchange [1, 0] {apply_cleanup} :
    // NEWEST: fuse %arg0 tile_sizes [2, %arg1] interchange [1, 0] apply_cleanup :
    // OLD: cannot be written in mlir19, where it takes only lists of numbers
    transform.structured.fuse %op interchange [1, 0] tile_sizes [2, %size] {apply_cleanup} : (!op, !size) -> (!op, !op, !op)
    // CHECK: %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %arg0 into %arg0 :
    transform.structured.fuse_into_containing_op %op into %op : (!op, !op) -> (!op, !op)
    // CHECK: tile_using_forall %arg0 num_threads [2, %arg1](mapping = [#gpu.thread<y>, #gpu.thread<x>]) :
    transform.structured.tile_using_forall %op num_threads [2, %size] (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op, !size) -> (!op, !op)
    // CHECK: tile_using_forall %arg0 tile_sizes *(%arg1) :
    transform.structured.tile_using_forall %op tile_sizes *(%size) : (!op, !size) -> (!op, !op)
    // CHECK: tile_reduction_using_for %arg0 reduction_dims = [1] by tile_sizes = [0, 2] :
    transform.structured.tile_reduction_using_for %op reduction_dims = [1] by tile_sizes = [0, 2] : (!op) -> (!op, !op, !op, !op)
    // CHECK: pad %arg0 pad_to_multiple_of [7] use_prescribed_tensor_shapes {nofold_flags = [1], padding_dimensions = [1]} :
    // NEWEST: use_prescribed_tensor_shapes <padding_dimensions = [1], nofold_flags = [1]> :
    transform.structured.pad %op pad_to_multiple_of [7] use_prescribed_tensor_shapes {padding_dimensions = [1], nofold_flags = [1]} : (!op) -> (!op, !op, !op)
    // CHECK: split_reduction %arg0 {inner_parallel, split_factor = 4 : i64} :
    // NEWEST: split_reduction %arg0 <split_factor = 4, inner_parallel> :
    transform.structured.split_reduction %op {split_factor = 4, inner_parallel} : (!op) -> (!op, !op, !op, !op)
    // CHECK: interchange %arg0 iterator_interchange = [1, 0] :
    transform.structured.interchange %op iterator_interchange = [1, 0] : (!op) -> !op
    // CHECK: transform.loop.peel %arg2 {peel_front = true} :
    // NEWEST: transform.loop.peel %arg2 peel_front = true :
    transform.loop.peel %for {peel_front = true} : (!transform.op<"scf.for">) -> (!op, !op)
    // CHECK: transform.apply_licm to %arg0 :
    transform.apply_licm to %op : !op
    // CHECK: transform.get_producer_of_operand %arg0[1] :
    transform.get_producer_of_operand %op[1] : (!op) -> !op
    // CHECK: transform.get_consumers_of_result %arg0[0] :
    transform.get_consumers_of_result %op[0] : (!op) -> !op
    transform.yield
  }
}
