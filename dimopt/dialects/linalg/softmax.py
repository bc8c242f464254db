"""Softmax as generics, which can reduce over several axes where the op itself names one."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from dimopt.dialects.arith.base import FloatBinary
from dimopt.dialects.arith.ops import AddFOp, DivFOp, MaxNumFOp, SubFOp
from dimopt.dialects.linalg.build import generic, in_place_of, named
from dimopt.dialects.linalg.ops import FillOp, SoftmaxOp
from dimopt.dialects.math.ops import ExpOp
from dimopt.dialects.tensor.build import empty
from dimopt.ir import (
    AffineMap,
    Block,
    FloatType,
    IteratorType,
    Operation,
    OpFoldResult,
    TensorType,
    Value,
)
from dimopt.rewrite import Builder


def can_decompose_softmax(op: SoftmaxOp) -> bool:
    return isinstance(op.input.type, TensorType) and type(op.input.type.element) is FloatType


def decompose_softmax(
    b: Builder,
    op: SoftmaxOp,
    operands: Sequence[Value],
    sizes: Sequence[OpFoldResult],
    loops: Sequence[IteratorType],
) -> Operation:
    """softmax(x) = exp(x - max(x)) / sum(exp(x - max(x))), over each loop that is not parallel"""
    (source, output), element, rank = operands, op.input.type.element, len(loops)
    kept = [axis for axis, loop in enumerate(loops) if loop is IteratorType.PARALLEL]
    whole, row = AffineMap.identity(rank), AffineMap.of_dims(rank, kept)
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
