"""The `continuous-tile` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, Option, integers
from dimopt.passes.continuous_tile_sizes import PLAN
from dimopt.passes.structured_targets import TilingPass, refuse
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.plan import continuous_plan, describe_plan
from dimopt.transforms.tiling.tile import continuous_obstacle, tile_continuously


class ContinuousTile(TilingPass):
    """Covers each loop with shrinking tiles, all of them static.

    Each loop whose target is not 0 is planned, split and tiled, outermost first. For a dynamic
    extent only the bounds of the new loops are dynamic, and a tile size that the facts rule out
    gets no loop. The reductions of attention cannot be tiled.

    ```mlir
    // options: target-sizes=8
    func.func @main(%size: index, %x: f32) -> tensor<?xf32> {
      %n = util.assume.int %size<umin = 0, umax = 4096, udiv = 4> : index
      %empty = tensor.empty(%n) : tensor<?xf32>
      %r = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
      return %r : tensor<?xf32>
    }
    ```
    """

    target_sizes = Option[Sequence[int]](
        integers, (), "the largest tile of each loop; 0 leaves a loop whole"
    )

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        ops = self.candidates(targets)
        wanted = {loop: size for loop, size in enumerate(self.target_sizes) if size}
        if not wanted or min(wanted.values()) < 0:
            reason = "target-sizes needs at least one positive size, and no negative one"
            raise refuse(ops, targets, reason)
        for op, known in self.choose(
            ops, lambda nest: continuous_obstacle(nest, [*wanted]), context
        ):
            if context.explains:
                nest = Nest(op, known)
                for loop, target in wanted.items():
                    chunks = continuous_plan(nest.sizes, nest.extents[loop], target)
                    message = f"{op.name}, dimension {loop}: {describe_plan(chunks)}"
                    tiles = [chunk.tile for chunk in chunks]
                    context.explain(op.location, message, dimension=loop, tiles=tiles)
            op.attributes.pop(PLAN, None)
            context.statistics["static tile"] += len(tile_continuously(op, known, wanted))
