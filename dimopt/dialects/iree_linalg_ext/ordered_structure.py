"""Scan, sort and arg_compare as loop nests, for blocking and padding.

They do not promise `STRUCTURE`, as a copy of one on slices of its operands may not run part of it.
"""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp
from dimopt.dialects.tensor.sized import shape_of
from dimopt.ir import AffineMap, IteratorType, Operation, ShapedType, Value
from dimopt.ir.structure import Structure

Ordered = ScanOp | SortOp | ArgCompareOp


class OrderedStructure(Structure):
    """Each operand has all the axes, or all but the named one, or is a scalar."""

    op: Ordered

    def __init__(self, op: Ordered) -> None:
        axes = range(len(shape_of(op.operands[0].type)))
        others = [axis for axis in axes if axis != op.dimension]
        ranks = [v.type.rank if isinstance(v.type, ShapedType) else 0 for v in op.operands]
        maps = [AffineMap.of_dims(len(axes), axes if n == len(axes) else others[:n]) for n in ranks]
        loops = [
            IteratorType.PARALLEL if axis in others else IteratorType.INDIVISIBLE for axis in axes
        ]
        super().__init__(op, loops, maps, op.input_count)

    def can_expand(self, loop: int) -> bool:
        return loop != self.op.dimension

    def expanded(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], loops: Sequence[IteratorType]
    ) -> Operation:
        twin = self.op.with_operands(operands)
        twin.update(dimension=loops.index(IteratorType.INDIVISIBLE))
        return twin
