"""The `multiway-split` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.size_builder import ZERO
from dimopt.ir import (
    AffineExpr,
    AffineMap,
    ArrayAttr,
    DictionaryAttr,
    FunctionLike,
    IntegerAttr,
    Operation,
)
from dimopt.ir.affine import Const
from dimopt.ir.affine_simplify import is_linear, size_of
from dimopt.passes.base import Context, Option, integer, integers
from dimopt.passes.continuous_tile_sizes import PLAN
from dimopt.passes.structured_targets import TilingPass, refuse
from dimopt.rewrite import Rewriter
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.split import reason_against_split, split
from dimopt.transforms.tiling.structured import nest_of

_LARGEST_PLANNED_SIZE = 200
"""In operators and operands. `continuous-tile-sizes` writes far smaller expressions."""


class MultiwaySplit(TilingPass):
    """Cuts ops into chunks along one loop.

    Without `chunk-sizes`, it follows the plan that `continuous-tile-sizes` left on each op. Any
    iterations that the chunks do not cover form a last piece. A chunk that would run past the end
    is shortened, and a chunk of size 0 gives no piece.

    ```mlir
    // options: dimension=0 chunk-sizes=16,8
    func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
      %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
      return %r : tensor<25xf32>
    }
    ```
    """

    dimension = Option(integer, 0, "The loop that `chunk-sizes` cuts, counted from 0.")
    chunk_sizes = Option[Sequence[int]](
        integers, (), "The sizes of the pieces. By default, those of each op's plan."
    )

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        ops = self.candidates(targets)
        if (least := min(self.chunk_sizes, default=0)) < 0:
            raise refuse(ops, targets, f"a chunk size must not be negative, but one is {least}")
        if not self.chunk_sizes:
            ops = self._planned(ops, context)
        chosen = self.choose(
            ops, lambda nest: reason_against_split(nest, *self._request(nest)), context
        )
        for op, ranges in chosen:
            nest = nest_of(op, Slicer(op), ranges)
            loop, chunks = self._request(nest)
            Rewriter.before(op).set_attribute(op, PLAN, None)
            count = len(split(nest, loop, [chunk for chunk in chunks if chunk is not ZERO]))
            outcome = f"split into {count} pieces" if count > 1 else "one chunk covers it"
            message = f"{op.name}, dimension {loop}: {outcome}"
            context.explain(op.location, message, dimension=loop, pieces=count)
            context.statistics["split"] += count > 1

    def _planned(self, ops: Sequence[Operation], context: Context) -> list[Operation]:
        for op in ops:
            if PLAN not in op.attributes:
                reason = "it has no plan, and no chunk-sizes were given"
                context.explain(op.location, f"{op.name} is left alone: {reason}", reason=reason)
            elif "dimension" in self.settings and (loop := _plan_of(op)[0]) != self.dimension:
                raise op.error(f"has a plan for dimension {loop}, not for {self.dimension}")
        return [op for op in ops if PLAN in op.attributes]

    def _request(self, nest: Nest) -> tuple[int, list[AffineExpr]]:
        if self.chunk_sizes:
            return self.dimension, [Const(size) for size in self.chunk_sizes]
        loop, chunks = _plan_of(nest.op)
        extent = nest.extents[loop : loop + 1]
        return loop, [chunk.substitute((), extent) for chunk in chunks]


def _plan_of(op: Operation) -> tuple[int, Sequence[AffineExpr]]:
    """The loop, and the chunk sizes in terms of its extent."""
    plan = op.attributes[PLAN]
    match dict(plan.entries) if isinstance(plan, DictionaryAttr) else {}:
        case {"dimension": IntegerAttr(loop), "chunk_sizes": AffineMap(0, 1, exprs)}:
            if all(map(_is_planned_size, exprs)):
                return loop, exprs
        case {"dimension": IntegerAttr(loop), "chunk_sizes": ArrayAttr(items)}:
            sizes = [Const(item.value) for item in items if isinstance(item, IntegerAttr)]
            if len(sizes) == len(items):
                return loop, sizes
    raise op.error(f"expects '{PLAN}' to hold a 'dimension' and a list or map of 'chunk_sizes'")


def _is_planned_size(expr: AffineExpr) -> bool:
    """Whether it is small, and multiplies and divides only by constants that allow it."""
    is_small = size_of(expr) < _LARGEST_PLANNED_SIZE
    return is_small and is_linear(expr) and AffineMap(0, 1, [expr]).evaluate([0]) is not None
