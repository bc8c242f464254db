"""The `continuous-tile` pass."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from dimopt.ir import FunctionLike, Operation
from dimopt.passes.base import Context, Option, flag, integers
from dimopt.passes.continuous_tile_sizes import PLAN
from dimopt.passes.structured_targets import TilingPass, refuse
from dimopt.rewrite import Rewriter
from dimopt.transforms.tiling.continuous import (
    ContinuousTiling,
    Targets,
    plans_for,
    reason_against_continuous,
)
from dimopt.transforms.tiling.nest import ExtentRanges
from dimopt.transforms.tiling.plan import Chunk, describe_plan, reason_against_copies
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import nest_of


class ContinuousTile(TilingPass):
    """Tiles loops with a series of shrinking tile sizes, so that every tile has a static type.

    A loop is first tiled by its target size. What is left over is tiled by each smaller power of
    two in turn. If the extent is dynamic, only the bounds of the new loops are dynamic. A tile size
    that the extent's known range and divisor rule out gets no loop. See [tiling](tiling.md).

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
        integers, (), "The largest tile size for each loop. 0 leaves a loop untiled."
    )
    fuse = Option(flag, False, "Compute the ops that only feed a tiled op inside its tiles.")
    in_place = Option(
        flag, False, "Reduce into slices of the whole output. IREE may not compile that."
    )

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        ops = self.candidates(targets)
        wanted = {loop: size for loop, size in enumerate(self.target_sizes) if size}
        if not wanted or min(wanted.values()) < 0:
            reason = "target-sizes needs at least one positive size, and no negative one"
            raise refuse(ops, targets, reason)
        chosen = self.choose(ops, lambda nest: reason_against_continuous(nest, [*wanted]), context)
        plans = {op: _plans_within_limit(op, ranges, wanted) for op, ranges in chosen}
        tiling = ContinuousTiling(wanted, self.fuse, self.in_place)
        # An op goes before those that feed it, since it may take them into its tiles.
        order = {op: n for n, op in enumerate(op for each in targets for op in each.walk())}
        for op, ranges in sorted(chosen, key=lambda pair: -order[pair[0]]):
            if op.enclosing(FunctionLike):
                Rewriter.before(op).set_attribute(op, PLAN, None)
                context.statistics["static tile"] += len(tiling.apply(op, ranges))
            else:
                del plans[op]
        for producer, consumer in reversed(tiling.fused):
            message = f"{producer.name} is computed inside the tiles of {consumer.name}"
            context.explain(producer.location, message, consumer=consumer.name)
        for op, plan in plans.items():
            for loop, chunks in plan.items():
                message, details = describe_plan(op, loop, chunks)
                context.explain(op.location, message, **details)


def _plans_within_limit(
    op: Operation, ranges: ExtentRanges, targets: Targets
) -> dict[int, list[Chunk]]:
    plans = plans_for(nest_of(op, Slicer(op), ranges), targets)
    if reason := reason_against_copies(prod(map(len, plans.values()))):
        raise op.error(f"cannot be tiled: {reason}; tile fewer loops, or use smaller targets")
    return plans
