"""Folds the math ops whose answer is the same on every machine. `exp` and its kin are not."""

from __future__ import annotations

import math
from collections.abc import Callable

from dimopt.dialects.arith.evaluate import fold_elementwise
from dimopt.dialects.math import ops
from dimopt.ir import FOLD, I1, FloatAttr, IntegerAttr, Operation
from dimopt.rewrite import Folded


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    """Keeps infinities, and the sign of a zero."""
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def _round_away(x: float) -> int:
    fraction, whole = math.modf(abs(x))
    return int(whole) + (fraction >= 0.5)


# A square root that is rounded from f64 is correctly rounded in every narrower type.
_FLOAT_RULES: dict[type[Operation], Callable[..., float]] = {
    ops.AbsFOp: abs,
    ops.CeilOp: _whole(math.ceil),
    ops.CopySignOp: math.copysign,
    ops.FloorOp: _whole(math.floor),
    ops.RoundEvenOp: _whole(round),
    ops.RoundOp: _whole(_round_away),
    ops.SqrtOp: lambda x: math.nan if x < 0 else math.sqrt(x),
    ops.TruncOp: _whole(math.trunc),
}

_CLASS_RULES: dict[type[Operation], Callable[[float], bool]] = {
    ops.IsFiniteOp: math.isfinite,
    ops.IsInfOp: math.isinf,
    ops.IsNaNOp: math.isnan,
}

_INTEGER_RULES: dict[type[Operation], Callable[[IntegerAttr], int]] = {
    ops.AbsIOp: lambda x: abs(x.value),
    ops.CountLeadingZerosOp: lambda x: x.type.width - x.unsigned.bit_length(),
    ops.CountTrailingZerosOp: lambda x: x.type.unsigned(~x.value & (x.value - 1)).bit_count(),
    ops.CtPopOp: lambda x: x.unsigned.bit_count(),
}


def _is_ordinary(number: FloatAttr) -> bool:
    """Whether its type has infinities and signed zeros, and Python's float holds it exactly."""
    return number.type.width <= 64 and number.type.format.specials == "ieee"


@FOLD.model(*_FLOAT_RULES)
def exact_float_constants(op: Operation) -> Folded:
    """floor(2.5) -> 2.0. A NaN is left alone, since its bits are the machine's choice."""

    def rule(*operands: FloatAttr) -> FloatAttr | None:
        if not all(_is_ordinary(each) and not math.isnan(each.value) for each in operands):
            return None
        value = _FLOAT_RULES[type(op)](*(each.value for each in operands))
        return None if math.isnan(value) else FloatAttr(value, operands[0].type)

    return fold_elementwise(op, rule)


@FOLD.model(*_CLASS_RULES)
def class_of_constant(op: Operation) -> Folded:
    """isnan(1.0) -> false."""
    is_member = _CLASS_RULES[type(op)]
    return fold_elementwise(
        op, lambda x: IntegerAttr(is_member(x.value), I1) if _is_ordinary(x) else None
    )


@FOLD.model(*_INTEGER_RULES)
def integer_constant(op: Operation) -> Folded:
    """ctpop(7) -> 3."""
    return fold_elementwise(op, lambda x: IntegerAttr(_INTEGER_RULES[type(op)](x), x.type))


@FOLD.model(ops.IPowIOp)
def integer_power(op: ops.IPowIOp) -> Folded:
    """ipowi(3, 4) -> 81, wrapped to the width, for a power that is not negative."""

    def rule(base: IntegerAttr, power: IntegerAttr) -> IntegerAttr | None:
        if power.value < 0:
            return None
        return IntegerAttr(pow(base.value, power.value, 1 << base.type.width), base.type)

    return fold_elementwise(op, rule)


@FOLD.model(
    ops.AbsFOp, ops.AbsIOp, ops.CeilOp, ops.FloorOp, ops.RoundEvenOp, ops.RoundOp, ops.TruncOp
)
def applied_twice(op: Operation) -> Folded:
    """floor(floor(x)) -> floor(x)."""
    return op.operands[0] if type(op.operands[0].op) is type(op) else None
