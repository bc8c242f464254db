"""Ops that name the one axis that they work along: softmax, scan, sort and arg_compare."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from dimopt.dialects.arith.families import FloatBinary
from dimopt.dialects.arith.ops import AddFOp, DivFOp, MaxNumFOp, SubFOp
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp
from dimopt.dialects.linalg.build import generic, in_place_of, named
from dimopt.dialects.linalg.ops import FillOp, SoftmaxOp
from dimopt.dialects.math.ops import ExpOp
from dimopt.dialects.tensor.build import empty
from dimopt.dialects.tensor.sized import shape_of
from dimopt.ir import AffineMap, Block, FloatType, Mixed, Operation, ShapedType, TensorType, Value
from dimopt.ir.affine import Dim
from dimopt.ir.structure import IteratorType, Structure
from dimopt.rewrite import Builder

Ordered = ScanOp | SortOp | ArgCompareOp


def _projection(rank: int, kept: Sequence[int]) -> AffineMap:
    return AffineMap(rank, 0, [Dim(axis) for axis in kept])


class OrderedStructure(Structure):
    """Each operand has all the axes, or all but the named one, or is a scalar."""

    op: Ordered

    def __init__(self, op: Ordered) -> None:
        axes = range(len(shape_of(op.operands[0].type)))
        others = [axis for axis in axes if axis != op.dimension]
        ranks = [v.type.rank if isinstance(v.type, ShapedType) else 0 for v in op.operands]
        maps = [_projection(len(axes), axes if n == len(axes) else others[:n]) for n in ranks]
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


def can_spell_out(op: Operation) -> bool:
    """Whether it is a softmax that `spell_out` can stand for."""
    if not isinstance(op, SoftmaxOp):
        return False
    return isinstance(op.input.type, TensorType) and type(op.input.type.element) is FloatType


def spell_out(
    b: Builder,
    op: SoftmaxOp,
    operands: Sequence[Value],
    sizes: Sequence[Mixed],
    loops: Sequence[IteratorType],
) -> Operation:
    """exp(x - max(x)) / sum(exp(x - max(x))), as generics that may reduce over several axes."""
    (source, output), element, rank = operands, op.input.type.element, len(loops)
    kept = [axis for axis, loop in enumerate(loops) if loop is IteratorType.PARALLEL]
    whole, row = AffineMap.identity(rank), _projection(rank, kept)
    rows = empty(b, [sizes[axis] for axis in kept], element)

    def apply(kind: type[FloatBinary], block: Block) -> list[Value]:
        lhs, rhs = block.arguments[:2]
        return [b.at(block, None).insert(kind.create(lhs=lhs, rhs=rhs, result=element)).result]

    def power(block: Block) -> list[Value]:
        exp = ExpOp.create(operand=apply(SubFOp, block)[0], result=element)
        return [b.at(block, None).insert(exp).result]

    def reduce(kind: type[FloatBinary], values: Value, start: float) -> Value:
        starts = b.insert(named(FillOp, [b.constant(start, element)], rows)).results
        reduction = generic([values], starts, [whole, row], lambda block: apply(kind, block))
        return b.insert(reduction).results[0]

    maps = [whole, row, whole]
    largest = reduce(MaxNumFOp, source, -inf)
    [powers] = b.insert(generic([source, largest], [output], maps, power)).results
    total = reduce(AddFOp, powers, 0.0)
    shares = generic([powers, total], [output], maps, lambda block: apply(DivFOp, block))
    return b.insert(in_place_of(op, shares))
