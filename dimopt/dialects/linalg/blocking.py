"""How softmax is blocked. The other linalg ops need only their loop nests."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.ops import SoftmaxOp
from dimopt.dialects.linalg.softmax import can_decompose_softmax, decompose_softmax
from dimopt.dialects.linalg.structure import SoftmaxStructure
from dimopt.interfaces.blocking import Factors, Views
from dimopt.interfaces.blocking_defaults import LoopNestBlocking
from dimopt.ir import BLOCKING, IteratorType, Operation, Value
from dimopt.rewrite import Rewriter


@BLOCKING.model(SoftmaxOp)
class SoftmaxBlocking(LoopNestBlocking):
    """To block the axis that it works along, the op is decomposed."""

    op: SoftmaxOp

    def __init__(self, op: SoftmaxOp) -> None:
        super().__init__(op, SoftmaxStructure(op))

    def can_expand(self, loop: int) -> bool:
        return super().can_expand(loop) or can_decompose_softmax(self.op)

    def expand(
        self,
        b: Rewriter,
        views: Views,
        factors: Factors,
        operands: Sequence[Value],
        loops: Sequence[IteratorType],
    ) -> Operation:
        if factors[self.op.dimension] == 1:
            return super().expand(b, views, factors, operands, loops)
        sizes = [views.size(b, self.op.input, axis) for axis in range(len(factors))]
        return decompose_softmax(b, self.op, operands, views.split(b, sizes, factors), loops)
