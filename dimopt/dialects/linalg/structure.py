"""linalg's ops as loop nests."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from dimopt.dialects.linalg.build import generic_like
from dimopt.dialects.linalg.directives import MEMOIZED_MAPS
from dimopt.dialects.linalg.ops import (
    BroadcastOp,
    ContractOp,
    ElementwiseOp,
    GenericOp,
    IndexOp,
    LinalgOp,
    MapOp,
    PointwiseOp,
    ReduceOp,
    SoftmaxOp,
    TransposeOp,
)
from dimopt.ir import STRUCTURE, AffineMap, Block, Operation, Value
from dimopt.ir.structure import IteratorType, Structure


@lru_cache(maxsize=256)
def _loops(iterators: Sequence[str]) -> tuple[IteratorType, ...]:
    return tuple(
        IteratorType.PARALLEL if each == "parallel" else IteratorType.REDUCTION
        for each in iterators
    )


@STRUCTURE.model(LinalgOp)
class LinalgStructure(Structure):
    op: LinalgOp

    def __init__(self, op: LinalgOp) -> None:
        super().__init__(op, _loops(op.iterators()), op.loop_maps(), op.input_count)
        self._body: Block | None = None

    def body(self) -> Block:
        if self._body is None:
            self._body = self.op.payload()
        return self._body

    def index_reads(self) -> list[tuple[Operation, int]]:
        inner = self.op.payload().ops if self.op.regions else ()
        return [(op, op.dim) for op in inner if isinstance(op, IndexOp)]

    def expanded(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], loops: Sequence[IteratorType]
    ) -> Operation:
        iterators = ["parallel" if loop is IteratorType.PARALLEL else "reduction" for loop in loops]
        fields = _fields_for(self.op, maps, iterators)
        if fields is not None:
            twin = self.op.with_operands(operands)
            twin.update(**fields)
            twin.attributes.pop(MEMOIZED_MAPS, None)
            if list(twin.loop_maps()) == list(maps) and list(twin.iterators()) == iterators:
                return twin
            twin.erase()
        return generic_like(self.op, operands, maps, iterators)


def _fields_for(
    op: LinalgOp, maps: Sequence[AffineMap], iterators: Sequence[str]
) -> dict[str, Any] | None:
    """What to change in `op` so that it runs the given nest; None if its name fixes its rank."""
    source, loops = maps[0].bare_dims if maps else (), range(len(iterators))
    match op:
        case GenericOp():
            return {"indexing_maps": maps, "iterator_types": iterators}
        case ContractOp() | ElementwiseOp():
            return {"indexing_maps": maps}
        case PointwiseOp() | MapOp():
            return {}
        case TransposeOp():
            return {"permutation": [source.index(loop) for loop in loops]}
        case BroadcastOp():
            return {"dimensions": [loop for loop in loops if loop not in source]}
        case ReduceOp():
            return {"dimensions": [loop for loop in loops if iterators[loop] == "reduction"]}
    return None


@STRUCTURE.model(SoftmaxOp)
class SoftmaxStructure(Structure):
    op: SoftmaxOp

    def __init__(self, op: SoftmaxOp) -> None:
        loops = [IteratorType.PARALLEL] * op.input.type.rank
        loops[op.dimension] = IteratorType.INDIVISIBLE
        super().__init__(op, loops, [AffineMap.identity(len(loops))] * 2, 1)

    def can_expand(self, loop: int) -> bool:
        return loop != self.op.dimension  # The op can name only one axis.

    def expanded(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], loops: Sequence[IteratorType]
    ) -> Operation:
        twin = self.op.with_operands(operands)
        twin.update(dimension=maps[0].bare_dims.index(loops.index(IteratorType.INDIVISIBLE)))
        return twin
