"""Identities of float arithmetic. Each is exact, whatever `fastmath` would allow."""

from __future__ import annotations

import math

from dimopt.dialects.arith import ops
from dimopt.dialects.arith.base import FloatBinary
from dimopt.dialects.arith.evaluate import rounds_to_nearest
from dimopt.dialects.arith.matching import float_format
from dimopt.ir import FOLD, FloatAttr, Operation, Value
from dimopt.ir.queries import uniform_constant
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

# For each op, the constant c with `x op c == x`. It is not 0.0 for a sum: -0.0 + 0.0 is 0.0.
_NEUTRAL: dict[type[Operation], float] = {
    ops.AddFOp: -0.0,
    ops.SubFOp: 0.0,
    ops.MulFOp: 1.0,
    ops.DivFOp: 1.0,
    ops.MaximumFOp: -math.inf,
    ops.MinimumFOp: math.inf,
    ops.MaxNumFOp: math.nan,
    ops.MinNumFOp: math.nan,
}

_NOT_BOTH_NEGATED = Miss("its operands are not both negated")


@FOLD.model(*_NEUTRAL)
def neutral_float(op: FloatBinary) -> Folded:
    """x + -0.0 -> x, x * 1.0 -> x, maximum(x, -inf) -> x, maxnum(x, NaN) -> x, and their kin."""
    scalar = uniform_constant(op.operands[1])
    if not (isinstance(scalar, FloatAttr) and scalar.is_exact and rounds_to_nearest(op)):
        return None
    return op.lhs if scalar.value.hex() == _NEUTRAL[type(op)].hex() else None


def _negated(value: Value) -> Value | None:
    """The x of -x. A format without a sign has no -x to give it back from."""
    op = value.op
    return op.operand if isinstance(op, ops.NegFOp) and float_format(value).has_sign else None


@FOLD.model(ops.NegFOp)
def double_negation(op: ops.NegFOp) -> Folded:
    """-(-x) -> x"""
    return _negated(op.operand)


@pattern(ops.MulFOp, ops.DivFOp)
def cancelled_signs(op: FloatBinary, rewriter: Rewriter) -> Outcome:
    """-x * -y -> x * y, -x / -y -> x / y"""
    first, second = map(_negated, op.operands)
    if first is None or second is None:
        return _NOT_BOTH_NEGATED
    rewriter.set_operands(op, [first, second])
    return DONE
