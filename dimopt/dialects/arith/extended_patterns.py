"""Simplifies the sums and products that give their overflow as a second result."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.build import compare
from dimopt.dialects.arith.evaluate import fold_elementwise
from dimopt.dialects.arith.matching import filled, integer_type
from dimopt.ir import FOLD, IntegerAttr, Operation
from dimopt.ir.queries import uniform_int
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern


class _Meaning(NamedTuple):
    plain: type[Operation]
    """The op that gives just the first result."""
    compute: Callable[[int, int], int]
    is_signed: bool = False


_MEANINGS: dict[type[Operation], _Meaning] = {
    ops.AddUIExtendedOp: _Meaning(ops.AddIOp, operator.add),
    ops.SubUIExtendedOp: _Meaning(ops.SubIOp, operator.sub),
    ops.MulUIExtendedOp: _Meaning(ops.MulIOp, operator.mul),
    ops.MulSIExtendedOp: _Meaning(ops.MulIOp, operator.mul, is_signed=True),
}


@FOLD.model(*_MEANINGS)
def extended_constants(op: Operation) -> Folded:
    """The low bits of the exact result, and then the bits above those."""
    meaning = _MEANINGS[type(op)]

    def part(index: int) -> Callable[[IntegerAttr, IntegerAttr], IntegerAttr]:
        def rule(lhs: IntegerAttr, rhs: IntegerAttr) -> IntegerAttr:
            a, b = (lhs.value, rhs.value) if meaning.is_signed else (lhs.unsigned, rhs.unsigned)
            shifted = meaning.compute(a, b) >> index * lhs.type.width
            return IntegerAttr(shifted, integer_type(op.results[index]))

        return rule

    low, high = (fold_elementwise(op, part(index), index) for index in range(2))
    return [low, high] if low and high else None


@FOLD.model(*_MEANINGS)
def nothing_to_carry(op: Operation) -> Folded:
    """x + 0 -> x, false; x - x -> 0, false; x * 0 -> 0, 0; and, unsigned, x * 1 -> x, 0."""
    (lhs, rhs), (plain, _, is_signed) = op.operands, _MEANINGS[type(op)]
    constant, zero = uniform_int(rhs), filled(op.results[1], 0)
    if zero is None:
        return None
    if constant == 0:
        return [rhs if plain is ops.MulIOp else lhs, zero]
    if plain is ops.SubIOp and lhs is rhs and (difference := filled(lhs, 0)):
        return [difference, zero]
    is_one = constant == integer_type(rhs).signed(1)
    return [lhs, zero] if plain is ops.MulIOp and is_one and not is_signed else None


@pattern(*_MEANINGS)
def unused_overflow(op: Operation, rewriter: Rewriter) -> Outcome:
    """addui_extended(x, y) -> addi(x, y) when the second result is unused, and so for the rest."""
    low, high = op.results
    if high.users:
        return Miss("the second result is used")
    rewriter.replace_uses(low, rewriter.value(_MEANINGS[type(op)].plain(op.operands, [low.type])))
    rewriter.erase(op)
    return DONE


@pattern(ops.MulSIExtendedOp)
def signed_product_with_one(op: ops.MulSIExtendedOp, rewriter: Rewriter) -> Outcome:
    """mulsi_extended(x, 1) -> x, extsi(x < 0)"""
    if uniform_int(op.rhs) != 1:
        return Miss("the right operand is not 1")
    is_negative = compare(rewriter, "slt", op.lhs, 0)
    return [op.lhs, rewriter.value(casts.ExtSIOp([is_negative], [op.lhs.type]))]
