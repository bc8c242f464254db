module attributes {transform.with_named_sequence} {
  transform.named_sequence @halve(%op: !transform.any_op {transform.consumed}) {
    %0 = transform.structured.split %op after 12 {dimension = 0} : !transform.any_op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.include @halve failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
}
