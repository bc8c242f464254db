"""The `decompose-attention` pass."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp
from dimopt.ir import Operation
from dimopt.lowering.attention import decompose_attention
from dimopt.lowering.attention_limit import decompose_within
from dimopt.lowering.linalg_to_loops import lower_each
from dimopt.passes.base import Context, Option, Pass, positive


class DecomposeAttention(Pass):
    """Turns `attention` and `online_attention` into `linalg.generic` ops.

    The ops compute what [running](running.md#attention) describes, in the same order. The work is
    done in f32, or in f64 if an operand has that type. The whole matrix of scores is built, so
    its memory grows with the square of the sequence length. With `max-memory`, an op whose
    scores may take more is put in a loop, which takes as many rows at a time as fit.

    ```mlir
    func.func @main(%q: tensor<4xf32>, %k: tensor<?x4xf32>, %v: tensor<?xf32>, %scale: f32)
        -> tensor<f32> {
      %empty = tensor.empty() : tensor<f32>
      %0 = iree_linalg_ext.attention {indexing_maps = [
          affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>,
          affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]}
          ins(%q, %k, %v, %scale : tensor<4xf32>, tensor<?x4xf32>, tensor<?xf32>, f32)
          outs(%empty : tensor<f32>) {
      ^bb0(%score: f32):
        iree_linalg_ext.yield %score : f32
      } -> tensor<f32>
      return %0 : tensor<f32>
    }
    ```
    """

    max_memory = Option(
        positive, 0, "The MiB that the scores may take at one time. By default, any."
    )

    def run_on(self, op: Operation, context: Context) -> None:
        if not self.max_memory:
            context.count(op, lower_each(op, {AttentionLikeOp: decompose_attention}))
            return
        reasons = decompose_within(op, self.max_memory << 20)
        for each, reason in reasons.items():
            if reason:
                context.explain(each.location, f"'{each.name}' is kept, as {reason}", reason=reason)
        if count := len({each.location for each, reason in reasons.items() if not reason}):
            ops = f"{count} attention op{'s' * (count > 1)}"
            message = f"decomposed {ops}, with at most {self.max_memory} MiB of scores at a time"
            context.conclude(op.location, message, decomposed=count)
