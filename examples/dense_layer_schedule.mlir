// Covers the rows of the activation with shrinking tiles, and fuses the layer into each.
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %relu = transform.structured.match ops{["linalg.max"]} in %root : (!op) -> !op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %relu
        {dimension = 0, target_size = 4} : (!op) -> !op
    %pieces = transform.structured.split %relu after %chunks {dimension = 0, multiway} : !op, !op
    transform.foreach %pieces, %tiles : !op, !op {
    ^bb0(%piece: !op, %size: !op):
      %tile, %loop = transform.structured.fuse %piece tile_sizes [%size] : (!op, !op) -> (!op, !op)
    }
    transform.yield
  }
}
