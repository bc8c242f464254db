"""Constant folding, in Python's own numbers. It shares no code with execution, which tests it.

A rule gives None where the result is poison, undefined or a NaN, and the op is then left alone.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast, DividingBinary, UnsignedCast, WrappingBinary
from dimopt.ir import (
    FOLD,
    I1,
    Attribute,
    DenseAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegralType,
    Operation,
    ShapedType,
    Type,
    constant_of,
    element_type,
)
from dimopt.ir.dense import Scalar

# Folding a longer list would make the file larger than the op that it replaces.
_MOST_ELEMENTS = 256
# Powers of much wider integers take minutes.
_WIDEST_FOLDED = 1024


def fold_elementwise(
    op: Operation, rule: Callable[..., Scalar | None], result: int = 0
) -> Attribute | None:
    """Applies `rule` to constant operands: to scalars, to splats, or to short lists in step."""
    constants = []
    for operand in op.operands:
        if (constant := constant_of(operand)) is None:
            return None
        if getattr(element_type(operand.type), "width", 0) > _WIDEST_FOLDED:
            return None
        constants.append(constant)
    type_ = op.results[result].type
    if not isinstance(type_, ShapedType):
        return rule(*constants) if all(isinstance(each, Scalar) for each in constants) else None
    lists = [each for each in constants if isinstance(each, DenseAttr)]
    if len(lists) < len(constants) or not type_.element_count:
        return None
    count = 1 if all(each.is_splat for each in lists) else type_.element_count
    if count > _MOST_ELEMENTS:
        return None
    results = [rule(*(each.scalar_at(index) for each in lists)) for index in range(count)]
    return None if None in results else DenseAttr.of(filter(None, results), type_)


def _toward_zero(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


IntegerRule = Callable[[int, int], int]

_SIGNED_RULES: dict[type[Operation], IntegerRule] = {
    ops.AddIOp: operator.add,
    ops.SubIOp: operator.sub,
    ops.MulIOp: operator.mul,
    ops.DivSIOp: _toward_zero,
    ops.CeilDivSIOp: lambda a, b: -(-a // b),
    ops.FloorDivSIOp: operator.floordiv,
    ops.RemSIOp: lambda a, b: a - b * _toward_zero(a, b),
    ops.AndIOp: operator.and_,
    ops.OrIOp: operator.or_,
    ops.XOrIOp: operator.xor,
    ops.ShLIOp: operator.lshift,
    ops.ShRSIOp: operator.rshift,
    ops.MaxSIOp: max,
    ops.MinSIOp: min,
}
_UNSIGNED_RULES: dict[type[Operation], IntegerRule] = {
    ops.DivUIOp: operator.floordiv,
    ops.CeilDivUIOp: lambda a, b: -(-a // b),
    ops.RemUIOp: operator.mod,
    ops.ShRUIOp: operator.rshift,
    ops.MaxUIOp: max,
    ops.MinUIOp: min,
}
SHIFTS = (ops.ShLIOp, ops.ShRSIOp, ops.ShRUIOp)
QUOTIENTS = (ops.DivSIOp, ops.DivUIOp, ops.CeilDivSIOp, ops.CeilDivUIOp, ops.FloorDivSIOp)
REMAINDERS = (ops.RemSIOp, ops.RemUIOp)


def _overflows(flags: frozenset[str], type_: IntegralType, signed: int, unsigned: int) -> bool:
    """Whether an exact result breaks a promise of `nsw` or `nuw`."""
    return ("nsw" in flags and type_.signed(signed) != signed) or (
        "nuw" in flags and type_.unsigned(unsigned) != unsigned
    )


@FOLD.model(*_SIGNED_RULES, *_UNSIGNED_RULES)
def integer_constants(op: Operation) -> Attribute | None:
    is_signed = type(op) in _SIGNED_RULES
    compute = (_SIGNED_RULES if is_signed else _UNSIGNED_RULES)[type(op)]

    def rule(lhs: IntegerAttr, rhs: IntegerAttr) -> Scalar | None:
        type_ = lhs.type
        a, b = (lhs.value, rhs.value) if is_signed else (lhs.unsigned, rhs.unsigned)
        if isinstance(op, SHIFTS) and (b := rhs.unsigned) >= type_.width:
            return None
        if isinstance(op, QUOTIENTS + REMAINDERS) and (
            b == 0 or (b == -1 and type_.signed(-a) != -a)
        ):
            return None
        result = compute(a, b)
        if isinstance(op, WrappingBinary):
            if _overflows(op.overflow_flags, type_, result, compute(lhs.unsigned, rhs.unsigned)):
                return None
        elif (
            isinstance(op, DividingBinary)
            and op.is_exact
            and a % (1 << b if isinstance(op, SHIFTS) else b)
        ):
            return None
        return IntegerAttr(result, type_)

    return fold_elementwise(op, rule)


def _rounded(value: float, type_: Type) -> FloatAttr | None:
    """None for a NaN, whose bits are the machine's choice, and for what the type cannot hold."""
    assert isinstance(type_, FloatType)
    if type_.width > 64 or math.isnan(value):
        return None
    rounded = FloatAttr(value, type_)
    if type_.format.specials == "ieee":
        return rounded
    return rounded if rounded.value == value else None


def _by_sign(value: float) -> tuple[float, float]:
    return value, math.copysign(1, value)


# One rounding from f64 gives the correctly rounded result in every narrower type.
_FLOAT_RULES: dict[type[Operation], Callable[..., float]] = {
    ops.AddFOp: operator.add,
    ops.SubFOp: operator.sub,
    ops.MulFOp: operator.mul,
    ops.DivFOp: lambda a, b: a / b if b else a * math.copysign(math.inf, b),
    ops.RemFOp: lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
    ops.NegFOp: operator.neg,
    ops.MaximumFOp: lambda a, b: max(a, b, key=_by_sign),
    ops.MinimumFOp: lambda a, b: min(a, b, key=_by_sign),
    # These two may give either zero.
    ops.MaxNumFOp: lambda a, b: max(a, b) if a or b else math.nan,
    ops.MinNumFOp: lambda a, b: min(a, b) if a or b else math.nan,
}


def _is_plain(*floats: FloatAttr) -> bool:
    return all(each.type.width <= 64 and not math.isnan(each.value) for each in floats)


def rounds_to_nearest(op: Operation) -> bool:
    return getattr(op, "rounding_mode", None) in (None, "to_nearest_even")


@FOLD.model(*_FLOAT_RULES)
def float_constants(op: Operation) -> Attribute | None:
    def rule(*operands: FloatAttr) -> Scalar | None:
        if not (_is_plain(*operands) and rounds_to_nearest(op)):
            return None
        return _rounded(
            _FLOAT_RULES[type(op)](*(each.value for each in operands)), operands[0].type
        )

    return fold_elementwise(op, rule)


def _holds(relation: str, a: Any, b: Any) -> bool:
    return bool(getattr(operator, relation)(a, b))


@FOLD.model(ops.CmpIOp)
def integer_comparison(op: ops.CmpIOp) -> Attribute | None:
    def rule(lhs: IntegerAttr, rhs: IntegerAttr) -> Scalar:
        a, b = (lhs.unsigned, rhs.unsigned) if op.predicate[0] == "u" else (lhs.value, rhs.value)
        return IntegerAttr(_holds(op.predicate[-2:], a, b), I1)

    return fold_elementwise(op, rule)


@FOLD.model(ops.CmpFOp)
def float_comparison(op: ops.CmpFOp) -> Attribute | None:
    def rule(lhs: FloatAttr, rhs: FloatAttr) -> Scalar | None:
        predicate = op.predicate
        if lhs.type.width > 64:
            return None
        if not _is_plain(lhs, rhs):
            return IntegerAttr(predicate == "true" or predicate[0] == "u", I1)
        if predicate in ("true", "ord", "false", "uno"):
            return IntegerAttr(predicate in ("true", "ord"), I1)
        return IntegerAttr(_holds(predicate[1:], lhs.value, rhs.value), I1)

    return fold_elementwise(op, rule)


@FOLD.model(
    casts.ExtSIOp,
    casts.ExtUIOp,
    casts.TruncIOp,
    casts.IndexCastOp,
    casts.IndexCastUIOp,
    casts.SIToFPOp,
    casts.UIToFPOp,
)
def converted_integer(op: Cast) -> Attribute | None:
    target = element_type(op.result.type)

    def rule(source: IntegerAttr) -> Scalar | None:
        if isinstance(op, UnsignedCast) and op.non_negative and source.value < 0:
            return None
        value = source.unsigned if isinstance(op, UnsignedCast) else source.value
        if isinstance(target, FloatType):
            return _rounded(value, target) if value.bit_length() <= 128 else None
        assert isinstance(target, IntegralType)
        if isinstance(op, casts.TruncIOp) and _overflows(
            op.overflow_flags, target, value, source.unsigned
        ):
            return None
        return IntegerAttr(value, target)

    return fold_elementwise(op, rule)


@FOLD.model(casts.ExtFOp, casts.TruncFOp, casts.FPToSIOp, casts.FPToUIOp)
def converted_float(op: Cast) -> Attribute | None:
    target = element_type(op.result.type)

    def rule(source: FloatAttr) -> Scalar | None:
        if not source.is_exact or math.isnan(source.value):
            return None
        if isinstance(target, FloatType):
            # As upstream, keep a conversion that rounds: the target may round another way.
            converted = FloatAttr(source.value, target)
            return converted if converted.value.hex() == source.value.hex() else None
        assert isinstance(target, IntegralType)
        if math.isinf(source.value):
            return None
        whole = math.trunc(source.value)
        wrap = target.unsigned if isinstance(op, casts.FPToUIOp) else target.signed
        return IntegerAttr(whole, target) if wrap(whole) == whole else None

    return fold_elementwise(op, rule)


@FOLD.model(casts.BitcastOp)
def same_bits(op: casts.BitcastOp) -> Attribute | None:
    target = element_type(op.result.type)

    def rule(source: Scalar) -> Scalar:
        bits = source.bits if isinstance(source, FloatAttr) else source.unsigned
        if isinstance(target, FloatType):
            return FloatAttr.from_bits(bits, target)
        assert isinstance(target, IntegralType)
        return IntegerAttr(bits, target)

    return fold_elementwise(op, rule)


@FOLD.model(ops.SelectOp)
def selected_elements(op: ops.SelectOp) -> Attribute | None:
    return fold_elementwise(op, lambda condition, a, b: a if condition.value else b)
