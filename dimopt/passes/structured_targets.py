"""What the tiling passes share: choosing ops, and saying why one is left alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dimopt.dialects.tensor.size_builder import ZERO
from dimopt.ir import DimoptError, FunctionLike, Operation
from dimopt.ir.queries import post_order
from dimopt.ir.structure import structure_of
from dimopt.passes.base import Context, FunctionPass, Option, op_name
from dimopt.transforms.tiling.extents import ExtentFacts
from dimopt.transforms.tiling.nest import ExtentRanges, Nest
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import is_tileable, nest_of


class TilingPass(FunctionPass):
    op = Option(op_name, "", "Change only ops of this name. By default, every op that allows it.")

    def candidates(self, functions: Sequence[FunctionLike]) -> list[Operation]:
        """Inner ops first, since replacing an op replaces those inside it."""
        ops = [op for function in functions for op in post_order(function)]
        return [op for op in ops if (op.name == self.op if self.op else structure_of(op))]

    def choose(
        self,
        ops: Sequence[Operation],
        reason_against: Callable[[Nest], str | None],
        context: Context,
    ) -> list[tuple[Operation, ExtentRanges]]:
        """The ops that can be cut, each with what is known of its extents.

        One that cannot is an error if it was asked for by name, or if no op has such a dimension.
        """
        facts, chosen, refused = ExtentFacts(), [], []
        for op in ops:
            if not is_tileable(op):
                raise op.error("cannot be split or tiled: it is not a structured op")
            ranges = facts.of(op)
            nest = nest_of(op, Slicer(op), ranges)
            if reason := reason_against(nest):
                refused.append((op, reason))
            elif ZERO in nest.extents:
                context.explain(op.location, f"{op.name} is left alone: it has no iterations")
            else:
                chosen.append((op, ranges))
        fits_none = len(refused) == len(ops) and all("not exist" in why for _, why in refused)
        for op, reason in refused:
            if self.op or fits_none:
                raise op.error(f"cannot be split or tiled: {reason}")
            context.explain(op.location, f"{op.name} is left alone: {reason}", reason=reason)
        return chosen


def refuse(ops: Sequence[Operation], functions: Sequence[Operation], reason: str) -> DimoptError:
    """The error for a bad request, at the first op that it was meant for."""
    return DimoptError((*ops, *functions)[0].location, reason)
