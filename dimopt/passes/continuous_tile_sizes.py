"""The `continuous-tile-sizes` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.size_builder import ANY_SIZE
from dimopt.ir import AffineMap, ArrayAttr, Attribute, DictionaryAttr, FunctionLike, IntegerAttr
from dimopt.ir.affine import Const
from dimopt.passes.base import Context, Option, integer
from dimopt.passes.structured_targets import TilingPass, refuse
from dimopt.rewrite import Rewriter
from dimopt.transforms.tiling.plan import Chunk, describe_plan, plan_over_symbol

PLAN = "dimopt.plan"


class ContinuousTileSizes(TilingPass):
    """Plans shrinking tiles that cover a loop, and records the plan on each op.

    The tile sizes are the target size and then the powers of two below it, without those that could
    never be used. The plan is stored in the attribute `dimopt.plan`, which `multiway-split`
    follows. If the extent is dynamic, the plan gives the sizes of the chunks as an affine map of
    that extent.

    ```mlir
    // options: dimension=0 target-size=9
    func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
      %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
      return %r : tensor<25xf32>
    }
    ```
    """

    dimension = Option(integer, 0, "The loop to plan for, counted from 0.")
    target_size = Option(integer, 0, "The largest tile size.")

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        ops, loop = self.candidates(targets), self.dimension
        if self.target_size <= 0:
            reason = f"target-size needs a positive integer, got '{self.target_size}'"
            raise refuse(ops, targets, reason)
        for op, ranges in self.choose(ops, lambda nest: nest.reason_against([loop]), context):
            chunks = plan_over_symbol(ranges[loop] if ranges else ANY_SIZE, self.target_size)
            tiles = [chunk.tile for chunk in chunks]
            plan = DictionaryAttr(
                {
                    "dimension": IntegerAttr(loop),
                    "tile_sizes": ArrayAttr(map(IntegerAttr, tiles)),
                    "chunk_sizes": _chunk_sizes(chunks),
                }
            )
            Rewriter.before(op).set_attribute(op, PLAN, plan)
            message, details = describe_plan(op, loop, chunks)
            context.explain(op.location, message, **details)


def _chunk_sizes(chunks: Sequence[Chunk]) -> Attribute:
    static = [IntegerAttr(size.value) for *_, size in chunks if isinstance(size, Const)]
    if len(static) == len(chunks):
        return ArrayAttr(static)
    return AffineMap(0, 1, [chunk.size for chunk in chunks])
