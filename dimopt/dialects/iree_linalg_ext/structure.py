"""Attention as a loop nest. The other ops here read at places that no affine map gives."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp, IndexOp
from dimopt.ir import STRUCTURE, AffineMap, Operation, Value
from dimopt.ir.structure import IteratorType, Structure


@STRUCTURE.model(AttentionLikeOp)
class AttentionStructure(Structure):
    op: AttentionLikeOp

    def __init__(self, op: AttentionLikeOp) -> None:
        kept = op.output_map.bare_dims
        loops = [
            IteratorType.PARALLEL if n in kept else IteratorType.INDIVISIBLE
            for n in range(op.loop_count)
        ]
        super().__init__(op, loops, op.indexing_maps, op.input_count)

    def index_reads(self) -> list[tuple[Operation, int]]:
        return [(op, op.dim) for op in self.op.region.entry.ops if isinstance(op, IndexOp)]

    def expanded(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], loops: Sequence[IteratorType]
    ) -> Operation:
        twin = self.op.with_operands(operands)
        twin.update(indexing_maps=maps)
        return twin
