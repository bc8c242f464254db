"""Algebraic identities of the arith dialect. Constant folding is in `evaluate.py`."""

from __future__ import annotations

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.evaluate import QUOTIENTS, REMAINDERS, SHIFTS, rounds_to_nearest
from dimopt.dialects.arith.families import Cast, FloatBinary, IntegerBinary
from dimopt.ir import (
    COMMUTATIVE,
    FOLD,
    I1,
    Attribute,
    ContainerType,
    DenseAttr,
    FloatAttr,
    IntegerAttr,
    IntegralType,
    Operation,
    ShapedType,
    Value,
    constant_of,
    element_type,
)
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, constant_attribute, pattern

_NO_CONSTANT = Miss("the right operand is not a constant")

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def _uniform(value: Value) -> Attribute | None:
    """The scalar that a constant is, or is a splat of."""
    constant = constant_of(value)
    return constant.splat if isinstance(constant, DenseAttr) else constant


def _integer(value: Value) -> int | None:
    scalar = _uniform(value)
    return scalar.value if isinstance(scalar, IntegerAttr) else None


def _filled(op: Operation, number: int) -> Attribute | None:
    """The result as a constant, which a tensor of unknown shape cannot be."""
    type_ = op.results[0].type
    is_static = isinstance(type_, ShapedType) and type_.static_shape is not None
    is_possible = is_static or not isinstance(type_, ContainerType)
    return constant_attribute(number, type_) if is_possible else None


def _width(value: Value) -> int:
    element = element_type(value.type)
    assert isinstance(element, IntegralType)
    return element.width


# For each op, the constants c with `x op c == x`, and those with `x op c == c`.
_NEUTRAL: dict[type[Operation], int] = {
    **dict.fromkeys((ops.AddIOp, ops.SubIOp, ops.OrIOp, ops.XOrIOp, ops.MaxUIOp, *SHIFTS), 0),
    **dict.fromkeys((ops.MulIOp, *QUOTIENTS), 1),
    **dict.fromkeys((ops.AndIOp, ops.MinUIOp), -1),
}
_ABSORBING: dict[type[Operation], int] = {
    **dict.fromkeys((ops.MulIOp, ops.AndIOp, ops.MinUIOp), 0),
    **dict.fromkeys((ops.OrIOp, ops.MaxUIOp), -1),
}


@FOLD.model(*_NEUTRAL)
def special_constant(op: IntegerBinary) -> Folded:
    """x + 0 -> x, x * 1 -> x, x * 0 -> 0, and their kin."""
    constant = _integer(op.rhs)
    if constant == _NEUTRAL[type(op)]:
        return op.lhs
    return op.rhs if constant is not None and constant == _ABSORBING.get(type(op)) else None


@FOLD.model(ops.MaxSIOp, ops.MinSIOp)
def extreme_constant(op: IntegerBinary) -> Folded:
    """max(x, INT_MIN) -> x, max(x, INT_MAX) -> INT_MAX, and the same for min."""
    constant, half = _integer(op.rhs), 1 << _width(op.result) >> 1
    if constant not in (-half, half - 1):
        return None
    return op.lhs if (constant == -half) == isinstance(op, ops.MaxSIOp) else op.rhs


@FOLD.model(ops.AndIOp, ops.OrIOp, ops.MaxSIOp, ops.MinSIOp, ops.MaxUIOp, ops.MinUIOp)
@FOLD.model(ops.MaximumFOp, ops.MinimumFOp, ops.MaxNumFOp, ops.MinNumFOp)
def idempotent(op: IntegerBinary | FloatBinary) -> Folded:
    """x op x -> x"""
    return op.lhs if op.lhs is op.rhs else None


@FOLD.model(*REMAINDERS)
def remainder_by_one(op: IntegerBinary) -> Folded:
    """x % 1 -> 0"""
    return _filled(op, 0) if _integer(op.rhs) == 1 else None


def _other_operand(op: Operation | None, kind: type[Operation], known: Value) -> Value | None:
    if isinstance(op, kind) and known in op.operands:
        return op.operands[op.operands[0] is known]
    return None


@FOLD.model(ops.SubIOp, ops.XOrIOp)
def cancelled_operand(op: IntegerBinary) -> Folded:
    """x - x -> 0, (x + y) - y -> x, and the same for xor."""
    if op.lhs is op.rhs:
        return _filled(op, 0)
    return _other_operand(
        op.lhs.op, ops.AddIOp if isinstance(op, ops.SubIOp) else ops.XOrIOp, op.rhs
    )


@FOLD.model(ops.AddIOp)
def restored_difference(op: ops.AddIOp) -> Folded:
    """(x - y) + y -> x"""
    for difference, addend in (op.operands, op.operands[::-1]):
        if isinstance(difference.op, ops.SubIOp) and difference.op.rhs is addend:
            return difference.op.lhs
    return None


@FOLD.model(ops.DivSIOp, ops.DivUIOp)
def divided_product(op: IntegerBinary) -> Folded:
    """(x * y) / y -> x when the product cannot wrap."""
    product, needed = op.lhs.op, "nsw" if isinstance(op, ops.DivSIOp) else "nuw"
    if isinstance(product, ops.MulIOp) and needed in product.overflow_flags:
        return _other_operand(product, ops.MulIOp, op.rhs)
    return None


_FLOAT_NEUTRAL = {ops.AddFOp: -0.0, ops.SubFOp: 0.0, ops.MulFOp: 1.0, ops.DivFOp: 1.0}


@FOLD.model(*_FLOAT_NEUTRAL)
def neutral_float(op: ops.AddFOp) -> Folded:
    """x + -0.0 -> x, x - 0.0 -> x, x * 1.0 -> x, x / 1.0 -> x. But -0.0 + 0.0 is not -0.0."""
    scalar = _uniform(op.rhs)
    is_neutral = (
        isinstance(scalar, FloatAttr) and scalar.value.hex() == _FLOAT_NEUTRAL[type(op)].hex()
    )
    return op.lhs if is_neutral and rounds_to_nearest(op) else None


@FOLD.model(ops.NegFOp)
def double_negation(op: ops.NegFOp) -> Folded:
    """-(-x) -> x"""
    return op.operand.op.operand if isinstance(op.operand.op, ops.NegFOp) else None


@FOLD.model(ops.CmpIOp)
def self_comparison(op: ops.CmpIOp) -> Folded:
    """x == x -> true, x < x -> false"""
    return _filled(op, op.predicate[-2:] in ("eq", "le", "ge")) if op.lhs is op.rhs else None


@FOLD.model(ops.SelectOp)
def decided_select(op: ops.SelectOp) -> Folded:
    """select(true, a, b) -> a, select(c, a, a) -> a, select(c, true, false) -> c"""
    condition = _integer(op.condition)
    if condition is not None or op.true_value is op.false_value:
        return op.true_value if condition else op.false_value
    arms = _integer(op.true_value), _integer(op.false_value)
    return op.condition if op.result.type is I1 and arms == (-1, 0) else None


@FOLD.model(casts.TruncIOp, casts.IndexCastOp, casts.IndexCastUIOp)
def integer_round_trip(op: Cast) -> Folded:
    """cast(cast(x)) -> x when the type between is no narrower."""
    first = op.source.op
    kinds = (casts.ExtSIOp, casts.ExtUIOp, casts.IndexCastOp, casts.IndexCastUIOp)
    if isinstance(first, kinds) and _width(first.result) >= _width(first.source):
        return first.source  # `fold` drops this unless it has the result's type.
    return None


@FOLD.model(casts.BitcastOp)
def bitcast_round_trip(op: casts.BitcastOp) -> Folded:
    """bitcast(x) -> x and bitcast(bitcast(x)) -> x, back at the type of x."""
    is_chained = isinstance(op.source.op, casts.BitcastOp) and op.source.type is not op.result.type
    return op.source.op.operands[0] if is_chained and op.source.op else op.source


@pattern(IntegerBinary, FloatBinary)
def constant_to_the_right(op: IntegerBinary | FloatBinary, rewriter: Rewriter) -> Outcome:
    """c + x -> x + c"""
    lhs, rhs = op.operands
    if COMMUTATIVE not in op.traits or not constant_of(lhs) or constant_of(rhs):
        return _NO_CONSTANT
    rewriter.set_operands(op, (rhs, lhs))
    return DONE


@pattern(ops.CmpIOp)
def compared_constant_to_the_right(op: ops.CmpIOp, rewriter: Rewriter) -> Outcome:
    """c < x -> x > c"""
    if not constant_of(op.lhs) or constant_of(op.rhs):
        return Miss("the left operand is not the only constant")
    sign, relation = op.predicate[:-2], op.predicate[-2:]
    rewriter.update(op, lhs=op.rhs, rhs=op.lhs, predicate=sign + _MIRRORED.get(relation, relation))
    return DONE


@pattern(ops.AddIOp, ops.SubIOp, ops.MulIOp)
def merged_constants(op: IntegerBinary, rewriter: Rewriter) -> Outcome:
    """(x + a) - b -> x + (a - b), (x * a) * b -> x * (a * b). These wrap, so flags are dropped."""
    inner, b = op.lhs.op, _integer(op.rhs)
    if b is None:
        return _NO_CONSTANT
    is_product = isinstance(op, ops.MulIOp)
    kinds = (ops.MulIOp,) if is_product else (ops.AddIOp, ops.SubIOp)
    if not isinstance(inner, kinds) or (a := _integer(inner.rhs)) is None:
        return Miss("the left operand has no constant of the same kind")
    a, b = (-a if isinstance(inner, ops.SubIOp) else a), (-b if isinstance(op, ops.SubIOp) else b)
    merged = rewriter.constant(a * b if is_product else a + b, op.result.type)
    return kinds[0].create(lhs=inner.lhs, rhs=merged, result=op.result.type)


@pattern(ops.XOrIOp)
def negated_comparison(op: ops.XOrIOp, rewriter: Rewriter) -> Outcome:
    """!(a < b) -> a >= b"""
    comparison = op.lhs.op
    if not isinstance(comparison, ops.CmpIOp) or _integer(op.rhs) != -1:
        return Miss("it does not negate a comparison of integers")
    predicate = comparison.predicate[:-2] + _NEGATED[comparison.predicate[-2:]]
    return ops.CmpIOp.create(predicate=predicate, lhs=comparison.lhs, rhs=comparison.rhs)


@pattern(casts.ExtSIOp, casts.ExtUIOp, casts.TruncIOp)
def merged_casts(op: Cast, rewriter: Rewriter) -> Outcome:
    """ext(ext(x)) -> ext(x), trunc(trunc(x)) -> trunc(x), trunc(ext(x)) -> one of the two."""
    first = op.source.op
    if not isinstance(first, casts.ExtSIOp | casts.ExtUIOp | casts.TruncIOp):
        return Miss("its source is not an integer cast")
    before, after = _width(first.source), _width(op.result)
    if isinstance(op, casts.TruncIOp) and before != after:
        kind = casts.TruncIOp if after < before else type(first)
    elif type(first) is type(op) or (isinstance(first, casts.ExtUIOp) and before < after):
        kind = type(first)
    else:
        return Miss("the two casts fill the high bits differently")
    return kind.create(source=first.source, result=op.result.type)
