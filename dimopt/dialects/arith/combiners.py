"""The associative and commutative ops that reductions are made of, and their neutral elements."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from dimopt.dialects.arith import ops
from dimopt.dialects.arith.base import NO_FLAGS, FloatBinary, WrappingBinary
from dimopt.ir import Attribute, FloatAttr, FloatType, IntegerAttr, IntegralType, Operation, Value

# Each takes the width of the type.
_INTEGER_NEUTRALS: dict[type[Operation], Callable[[int], int]] = {
    ops.AddIOp: lambda width: 0,
    ops.MulIOp: lambda width: 1,
    ops.AndIOp: lambda width: -1,
    ops.OrIOp: lambda width: 0,
    ops.XOrIOp: lambda width: 0,
    ops.MaxUIOp: lambda width: 0,
    ops.MinUIOp: lambda width: -1,
    ops.MaxSIOp: lambda width: -(1 << width >> 1),
    ops.MinSIOp: lambda width: (1 << width >> 1) - 1,
}

_FLOAT_NEUTRALS: dict[type[Operation], float] = {
    ops.AddFOp: -0.0,
    ops.MulFOp: 1.0,
    ops.MaximumFOp: -math.inf,
    ops.MinimumFOp: math.inf,
    ops.MaxNumFOp: -math.nan,
    ops.MinNumFOp: math.nan,
    ops.MaximumNumFOp: -math.nan,
    ops.MinimumNumFOp: math.nan,
}


def neutral_element(op: Operation, signed_zero: bool = True) -> Attribute | None:
    """The scalar `e` for which `op(x, e)` is `x`, if `op` is associative and commutative.

    For a float sum that is -0.0. Without `signed_zero` it is 0.0, which is what upstream fills
    with, and which differs only in that it turns a sum of -0.0 into 0.0.
    """
    type_ = op.results[0].type if op.results else None
    if isinstance(type_, IntegralType) and type(op) in _INTEGER_NEUTRALS:
        return IntegerAttr(_INTEGER_NEUTRALS[type(op)](type_.width), type_)
    value = _FLOAT_NEUTRALS.get(type(op))
    if value is None or not isinstance(type_, FloatType) or not type_.format.has_sign:
        return None
    assert isinstance(op, FloatBinary)
    # What the type cannot hold, or a flag makes poison, gives way to the next best.
    if math.isnan(value) and ("nnan" in op.fastmath or type_.format.specials == "none"):
        value = math.copysign(math.inf, value)
    if math.isinf(value) and ("ninf" in op.fastmath or type_.format.specials != "ieee"):
        value = math.copysign(type_.format.largest, value)
    return FloatAttr(value if value or signed_zero else 0.0, type_)


class Combiner(NamedTuple):
    """The op by which the body of a reduction merges `term` into an accumulator."""

    op: Operation
    term: Value
    neutral: Attribute

    def of(self, lhs: Value, rhs: Value) -> Operation:
        """A detached op that merges two partial results, which may overflow where no sum did."""
        op = self.op.clone()
        op.set_operands([lhs, rhs])
        if isinstance(op, WrappingBinary):
            op.update(overflow_flags=NO_FLAGS)
        return op


def combiner_of(accumulator: Value, yielded: Value, signed_zero: bool = True) -> Combiner | None:
    """None unless `yielded` is `accumulator` merged with a term, and nothing else sees either."""
    op = yielded.op
    if op is None or accumulator not in op.operands:
        return None
    neutral = neutral_element(op, signed_zero)
    if neutral is None or not (accumulator.has_one_use and yielded.has_one_use):
        return None
    return Combiner(op, op.operands[op.operands[0] is accumulator], neutral)
