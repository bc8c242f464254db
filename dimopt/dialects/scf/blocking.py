"""How `scf.forall` is blocked. The other loops and branches need only their carried values."""

from __future__ import annotations

from dimopt.dialects.scf.ops import ForallOp
from dimopt.dialects.tensor.blocking import InsertSliceBlocking
from dimopt.dialects.tensor.ops import InsertSliceLike
from dimopt.interfaces.blocking import ChosenFactors, Requirement, Views
from dimopt.interfaces.blocking_defaults import RegionBranchBlocking
from dimopt.ir import BLOCKING, Axis, CarriedValue, constant_int
from dimopt.rewrite import Rewriter


@BLOCKING.model(ForallOp)
class ForallBlocking(RegionBranchBlocking):
    """A shared tensor is blocked together with the parts that the threads write into it."""

    op: ForallOp

    def other_uses(
        self, carried: CarriedValue, axis: int
    ) -> tuple[list[Axis], list[Requirement]] | None:
        axes: list[Axis] = []
        required: list[Requirement] = []
        for write in self.op.in_parallel.body.entry.ops:
            if not isinstance(write, InsertSliceLike):
                return None
            if write.dest is carried.targets[0]:
                if axis not in write.kept_axes or constant_int(write.mixed_strides[axis]) != 1:
                    return None
                axes.append((write.source, write.kept_axes.index(axis)))
                offset = write.mixed_offsets[axis]
                required += [Requirement(write, *axes[-1]), Requirement(write, offset)]
        return axes, required

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        # The writes must name the blocked argument itself, and no other op may stand among them.
        b = Rewriter.before(self.op.in_parallel, b.listener)
        for write in self.op.in_parallel.body.entry.ops:
            if isinstance(write, InsertSliceLike) and (by_axis := views.factors_of(write.dest)):
                InsertSliceBlocking(write).rebuild(b, views, ChosenFactors(enumerate(by_axis)))
