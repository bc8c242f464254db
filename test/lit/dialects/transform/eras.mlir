// RUN: dimopt %s | filecheck %s --check-prefix=SAME
// RUN: dimopt %s --syntax=mlir22 | filecheck %s --check-prefix=NEW
// RUN: dimopt %s --syntax=mlir22 | dimopt --syntax=mlir19 | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --syntax=mlir24 | filecheck %s --check-prefix=NEWEST

// SAME: %first, %second = transform.structured.split %arg0 after 4
// SAME: transform.apply_registered_pass "cse" to %second {options = "a=1 b"}

// NEW: %[[BOTH:.+]] = transform.structured.split %arg0 after 4
// NEW: %[[HALVES:.+]]:2 = transform.split_handle %[[BOTH]]
// NEW: transform.apply_registered_pass "cse" with options = {"a" = "1", "b" = "true"} to %[[HALVES]]#1

// OLD: %first, %second = transform.structured.split %arg0 after 4
// OLD: transform.merge_handles %first, %second
// OLD: {options = "a=1 b=true"}

// NEWEST: transform.split_handle %0 fail_on_payload_too_small = false :
// NEWEST: transform.structured.continuous_tile_sizes %{{.+}} dimension = 1 target_size = 9 :
// NEWEST: transform.get_parent_op %{{.+}} <op_name = "func.func", deduplicate> :

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%op: !op {transform.consumed}) {
    %low, %high = transform.structured.split %op after 4 {dimension = 0} : !op
    %same = transform.apply_registered_pass "cse" to %high {options = "a=1 b"} : (!op) -> !op
    %sizes:2 = transform.structured.continuous_tile_sizes %low {dimension = 1, target_size = 9} : (!op) -> !op
    %f = transform.get_parent_op %low {op_name = "func.func", deduplicate} : (!op) -> !op
    transform.yield
  }
}
