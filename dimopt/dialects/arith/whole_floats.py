"""Facts of an integer that went through floats, as the length of PyTorch's `arange` does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import isfinite

from dimopt.analysis.facts import Known, is_tracked
from dimopt.analysis.lattice import IntFacts, from_signed, from_unsigned
from dimopt.analysis.progression import Progression, between, exactly
from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast
from dimopt.ir import BF16, F16, F32, F64, FloatAttr, Type, Value, constant_of

Whole = Callable[[Mapping[Value, IntFacts]], Progression | None]
"""The whole numbers that a float may be, given the integers that it was made from."""

PRECISION: dict[Type, int] = {BF16: 8, F16: 11, F32: 24, F64: 53}
_MAX_DEPTH = 6

_ARITHMETIC = {
    ops.AddFOp.name: Progression.plus,
    ops.SubFOp.name: Progression.minus,
    ops.MulFOp.name: Progression.times,
}
_ROUNDED_QUOTIENTS = {
    "math.ceil": Progression.ceil_divided,
    "math.floor": Progression.floor_divided,
}
KEEP_WHOLE_NUMBERS = {
    *_ROUNDED_QUOTIENTS,
    *("math.round", "math.roundeven", "math.trunc", casts.ExtFOp.name, casts.TruncFOp.name),
}


def convert_whole_float(op: Cast, known: Known) -> None:
    leaves: list[Value] = []
    whole = _trace(op.source, leaves, _MAX_DEPTH)
    if whole is None:
        return
    width = known[op.result].width
    fit = from_signed if isinstance(op, casts.FPToSIOp) else from_unsigned
    known.derive(
        op.result, leaves, lambda *facts: fit(width, [whole(dict(zip(leaves, facts, strict=True)))])
    )


def _trace(value: Value, leaves: list[Value], depth: int) -> Whole | None:
    """None unless the float is sure to be a whole number. Adds its integers to `leaves`."""
    op, precision = value.op, PRECISION.get(value.type)
    if op is None or precision is None or not depth:
        return None
    if isinstance(number := constant_of(value), FloatAttr):
        is_whole = isfinite(number.value) and number.value.is_integer()
        return (lambda _: exactly(int(number.value))) if is_whole else None
    if isinstance(op, casts.SIToFPOp | casts.UIToFPOp) and is_tracked(op.source.type):
        source, is_signed = op.source, isinstance(op, casts.SIToFPOp)
        leaves.append(source)
        return lambda facts: _rounded(
            facts[source].signed if is_signed else facts[source].unsigned, value.type
        )
    if getattr(op, "fastmath", None):
        return None
    exact: Callable[..., Progression | None]
    if op.name in _ROUNDED_QUOTIENTS and isinstance(division := op.operands[0].op, ops.DivFOp):
        if division.fastmath or division.rounding_mode:
            return None
        exact = _quotient(_ROUNDED_QUOTIENTS[op.name], precision)
        op = division
    elif op.name in _ARITHMETIC:
        exact = _ARITHMETIC[op.name]
    elif op.name in KEEP_WHOLE_NUMBERS:
        exact = Progression._make
    else:
        return None
    traced = [_trace(operand, leaves, depth - 1) for operand in op.operands]
    operands = [each for each in traced if each]

    def evaluate(facts: Mapping[Value, IntFacts]) -> Progression | None:
        given = [values for operand in operands if (values := operand(facts))]
        return _rounded(exact(*given), value.type) if len(given) == len(operands) else None

    return evaluate if len(operands) == len(traced) else None


def _quotient(
    divide: Callable[[Progression, Progression], Progression], precision: int
) -> Callable[[Progression, Progression], Progression | None]:
    def quotient(a: Progression, b: Progression) -> Progression | None:
        # So small a quotient that is not whole cannot be rounded to one that is.
        is_safe = b.low > 0 and max(-a.low, a.high, b.high) < 1 << precision - 1
        return divide(a, b) if is_safe or b == exactly(1) else None

    return quotient


def _rounded(values: Progression | None, type_: Type) -> Progression | None:
    """Rounding drops low bits, so a power of two that divided the number still does."""
    if values is None:
        return None
    magnitude = max(-values.low, values.high)
    if magnitude <= 1 << PRECISION[type_]:
        return values
    if magnitude >= 1 << (15 if type_ is F16 else 127):
        return None
    limit, divisor = 1 << magnitude.bit_length(), values.divisor
    low, high = -limit * (values.low < 0), limit * (values.high > 0)
    return between(low, high, divisor & -divisor)
