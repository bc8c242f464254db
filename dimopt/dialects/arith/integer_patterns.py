"""Identities of integer sums, products, quotients and bitwise ops."""

from __future__ import annotations

from typing import NamedTuple

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import NO_FLAGS, IntegerBinary, WrappingBinary
from dimopt.dialects.arith.evaluate import QUOTIENTS, REMAINDERS, SHIFTS
from dimopt.dialects.arith.matching import (
    can_be_constant,
    complemented,
    filled,
    integer_type,
    other_operand,
)
from dimopt.ir import FOLD, IntegralType, Operation, Value, constant_of
from dimopt.ir.queries import uniform_int
from dimopt.rewrite import Folded, Miss, Outcome, Rewriter, pattern

# For each op, the constant c with `x op c == x`, and the one with `x op c == c`.
_NEUTRAL: dict[type[Operation], int] = {
    **dict.fromkeys((ops.AddIOp, ops.SubIOp, ops.OrIOp, ops.XOrIOp, ops.MaxUIOp, *SHIFTS), 0),
    **dict.fromkeys((ops.MulIOp, *QUOTIENTS), 1),
    **dict.fromkeys((ops.AndIOp, ops.MinUIOp), -1),
}
_ABSORBING: dict[type[Operation], int] = {
    **dict.fromkeys((ops.MulIOp, ops.AndIOp, ops.MinUIOp), 0),
    **dict.fromkeys((ops.OrIOp, ops.MaxUIOp), -1),
}

_NO_TWO_CONSTANTS = Miss("it does not add a constant to an op of the same kind that has one")
_NO_NEGATION = Miss("no operand is a product with -1")
_NO_EXTENSIONS = Miss("the operands are not extended in the same way from one type")


@FOLD.model(*_NEUTRAL)
def special_constant(op: IntegerBinary) -> Folded:
    """x + 0 -> x, x * 1 -> x, x * 0 -> 0, and their kin."""
    lhs, rhs = op.operands
    constant = uniform_int(rhs)
    if constant == _NEUTRAL[type(op)]:
        return lhs
    return rhs if constant is not None and constant == _ABSORBING.get(type(op)) else None


@FOLD.model(ops.MaxSIOp, ops.MinSIOp)
def extreme_constant(op: IntegerBinary) -> Folded:
    """max(x, INT_MIN) -> x, max(x, INT_MAX) -> INT_MAX, and the same for min."""
    constant, half = uniform_int(op.rhs), 1 << integer_type(op.result).width >> 1
    if constant not in (-half, half - 1):
        return None
    return op.lhs if (constant == -half) == isinstance(op, ops.MaxSIOp) else op.rhs


@FOLD.model(*REMAINDERS)
def remainder_by_one(op: IntegerBinary) -> Folded:
    """x % 1 -> 0"""
    return filled(op.result, 0) if uniform_int(op.rhs) == 1 else None


@FOLD.model(*QUOTIENTS, *REMAINDERS, *SHIFTS)
def same_wherever_defined(op: IntegerBinary) -> Folded:
    """0 / x -> 0, 0 << x -> 0, -1 >> x -> -1, x / x -> 1, x % x -> 0, x >> x -> 0"""
    lhs, rhs = op.operands
    if constant_of(rhs):
        return None  # It has been folded if it is defined.
    number = uniform_int(lhs)
    if number == 0 or (number == -1 and isinstance(op, ops.ShRSIOp)):
        return lhs
    is_constant = lhs is rhs and not isinstance(op, ops.ShLIOp)
    return filled(op.result, isinstance(op, QUOTIENTS)) if is_constant else None


@FOLD.model(ops.SubIOp)
def cancelled_term(op: ops.SubIOp) -> Folded:
    """x - x -> 0, (x + y) - y -> x, x - (x - y) -> y"""
    lhs, rhs = op.operands
    if lhs is rhs:
        return filled(op.result, 0)
    if isinstance(rhs.op, ops.SubIOp) and rhs.op.lhs is lhs:
        return rhs.op.rhs
    return other_operand(lhs, ops.AddIOp, rhs)


@FOLD.model(ops.AddIOp)
def restored_difference(op: ops.AddIOp) -> Folded:
    """(x - y) + y -> x"""
    for difference, addend in (op.operands, op.operands[::-1]):
        if isinstance(difference.op, ops.SubIOp) and difference.op.rhs is addend:
            return difference.op.lhs
    return None


@FOLD.model(ops.XOrIOp)
def cancelled_bits(op: ops.XOrIOp) -> Folded:
    """x ^ x -> 0, (x ^ y) ^ y -> x"""
    lhs, rhs = op.operands
    if lhs is rhs:
        return filled(op.result, 0)
    return other_operand(lhs, ops.XOrIOp, rhs) or other_operand(rhs, ops.XOrIOp, lhs)


@FOLD.model(ops.AndIOp, ops.OrIOp)
def repeated_bits(op: IntegerBinary) -> Folded:
    """x & ~x -> 0, x | ~x -> -1, x & (x & y) -> x & y, and the same for or."""
    for x, other in (op.operands, op.operands[::-1]):
        if complemented(other) is x:
            return filled(op.result, _ABSORBING[type(op)])
        if other_operand(other, type(op), x):
            return other
    return None


@FOLD.model(ops.DivSIOp, ops.DivUIOp)
def divided_product(op: IntegerBinary) -> Folded:
    """(x * y) / y -> x when the product cannot wrap."""
    product, needed = op.lhs.op, "nsw" if isinstance(op, ops.DivSIOp) else "nuw"
    if isinstance(product, ops.MulIOp) and needed in product.overflow_flags:
        return other_operand(op.lhs, ops.MulIOp, op.rhs)
    return None


class _Step(NamedTuple):
    """An op with one constant operand, seen as `scale * x + sign * constant`."""

    x: Value
    scale: int
    sign: int
    constant: int


def _step_of(op: Operation | None) -> _Step | None:
    if not isinstance(op, ops.AddIOp | ops.SubIOp):
        return None
    (lhs, rhs), sign = op.operands, 1 if isinstance(op, ops.AddIOp) else -1
    if (constant := uniform_int(rhs)) is not None:
        return _Step(lhs, 1, sign, constant)
    if sign < 0 and (constant := uniform_int(lhs)) is not None:
        return _Step(rhs, -1, 1, constant)
    return None


def _reading(flag: str, type_: IntegralType, number: int) -> int:
    """The number, wrapped to the type, as the promise `nsw` or `nuw` reads it."""
    return type_.signed(number) if flag == "nsw" else type_.unsigned(number)


def _shared_flags(op: WrappingBinary, inner: Value) -> frozenset[str]:
    assert isinstance(inner.op, WrappingBinary)
    return op.overflow_flags & inner.op.overflow_flags if op.attributes else NO_FLAGS


@pattern(ops.AddIOp, ops.SubIOp)
def merged_constants(op: WrappingBinary, rewriter: Rewriter) -> Outcome:
    """(x + a) - b -> x + (a - b), b - (x - a) -> (b + a) - x, and their kin."""
    outer = _step_of(op)
    inner = outer and _step_of(outer.x.op)
    if not (outer and inner):
        return _NO_TWO_CONSTANTS
    type_, scale = integer_type(op.result), outer.scale * inner.scale
    sign = -1 if scale > 0 and inner.sign == outer.sign == -1 else 1

    def merged(a: int, b: int) -> int:
        return sign * (outer.scale * inner.sign * a + outer.sign * b)

    def still_holds(flag: str) -> bool:
        """The exact result is the same, unless the new constant wraps."""
        exact = merged(*(_reading(flag, type_, step.constant) for step in (inner, outer)))
        was_always_poison = flag == "nuw" and scale < 0 and exact < 0
        return was_always_poison or _reading(flag, type_, exact) == exact

    constant = rewriter.constant(merged(inner.constant, outer.constant), op.result.type)
    lhs, rhs = (inner.x, constant) if scale > 0 else (constant, inner.x)
    kind = ops.AddIOp if scale > 0 and sign > 0 else ops.SubIOp
    flags = frozenset(filter(still_holds, _shared_flags(op, outer.x)))
    return kind.create(lhs=lhs, rhs=rhs, overflow_flags=flags, result=op.result.type)


@pattern(ops.MulIOp)
def merged_factors(op: ops.MulIOp, rewriter: Rewriter) -> Outcome:
    """(x * a) * b -> x * (a * b)"""
    inner = op.operands[0].op
    if not isinstance(inner, ops.MulIOp):
        return _NO_TWO_CONSTANTS
    a, b, type_ = uniform_int(inner.rhs), uniform_int(op.rhs), integer_type(op.result)
    if a is None or b is None:
        return _NO_TWO_CONSTANTS
    flags = frozenset(
        flag
        for flag in _shared_flags(op, op.lhs)
        if _reading(flag, type_, a) * _reading(flag, type_, b) == _reading(flag, type_, a * b)
    )
    product = rewriter.constant(a * b, op.result.type)
    return ops.MulIOp.create(lhs=inner.lhs, rhs=product, overflow_flags=flags, result=product.type)


@pattern(ops.AddIOp)
def added_negation(op: ops.AddIOp, rewriter: Rewriter) -> Outcome:
    """x + y * -1 -> x - y"""
    for x, product in (op.operands, op.operands[::-1]):
        if isinstance(product.op, ops.MulIOp) and uniform_int(product.op.rhs) == -1:
            return ops.SubIOp([x, product.op.lhs], [x.type])
    return _NO_NEGATION


@pattern(ops.SubIOp)
def negation_left_over(op: ops.SubIOp, rewriter: Rewriter) -> Outcome:
    """(x - y) - x -> 0 - y"""
    inner, type_ = op.lhs.op, op.result.type
    if not (isinstance(inner, ops.SubIOp) and inner.lhs is op.rhs and can_be_constant(type_)):
        return Miss("it does not subtract the first operand of a difference")
    zero, flags = rewriter.constant(0, type_), _shared_flags(op, op.lhs)
    return ops.SubIOp.create(lhs=zero, rhs=inner.rhs, overflow_flags=flags, result=type_)


def narrow_operands(op: Operation) -> list[Value] | None:
    """x and y, if the op's operands are both extsi, or both extui, from one type."""
    first, second = op.operands[0].op, op.operands[1].op
    if isinstance(first, casts.ExtSIOp | casts.ExtUIOp) and isinstance(second, type(first)):
        return [first.source, second.source] if first.source.type is second.source.type else None
    return None


@pattern(ops.AndIOp, ops.OrIOp, ops.XOrIOp)
def bits_before_extension(op: IntegerBinary, rewriter: Rewriter) -> Outcome:
    """ext(x) & ext(y) -> ext(x & y), and the same for or and xor."""
    if (sources := narrow_operands(op)) is None:
        return _NO_EXTENSIONS
    narrow = rewriter.value(type(op)(sources, [sources[0].type]))
    return type(op.lhs.owner)([narrow], op.result_types)
