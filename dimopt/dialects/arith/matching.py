"""Small questions and constants that the arith patterns share."""

from __future__ import annotations

from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.casts import SIToFPOp
from dimopt.dialects.arith.ops import XOrIOp
from dimopt.ir import (
    Attribute,
    ContainerType,
    FloatType,
    IntegralType,
    Operation,
    ShapedType,
    Type,
    Value,
    element_type,
)
from dimopt.ir.floats import FloatFormat
from dimopt.ir.queries import uniform_int
from dimopt.rewrite import Builder, constant_attribute


def can_be_constant(type_: Type) -> bool:
    """A tensor of unknown shape cannot."""
    is_static = isinstance(type_, ShapedType) and type_.static_shape is not None
    return is_static or not isinstance(type_, ContainerType)


def filled(value: Value, number: int) -> Attribute | None:
    """A constant of the value's type, if there can be one."""
    return constant_attribute(number, value.type) if can_be_constant(value.type) else None


def integer_type(value: Value) -> IntegralType:
    element = element_type(value.type)
    assert isinstance(element, IntegralType)
    return element


def other_operand(value: Value, kind: type[Operation], known: Value) -> Value | None:
    """If `value` is `kind` of `known` and something else, in either order, that something."""
    op = value.op
    if isinstance(op, kind) and known in op.operands:
        return op.operands[op.operands[0] is known]
    return None


def complemented(value: Value) -> Value | None:
    """x, if `value` is ~x."""
    op = value.op
    return op.lhs if isinstance(op, XOrIOp) and uniform_int(op.rhs) == -1 else None


def complement(builder: Builder, value: Value) -> Value:
    return builder.value(XOrIOp([value, builder.constant(-1, value.type)], [value.type]))


def float_format(value: Value) -> FloatFormat:
    element = element_type(value.type)
    assert isinstance(element, FloatType)
    return element.format


def exact_integers(format_: FloatFormat) -> int:
    """The magnitude up to which the format holds every integer."""
    return 1 << min(format_.fraction_bits + 1, format_.bias) if format_.specials == "ieee" else 0


def integer_range(conversion: Cast) -> tuple[int, int]:
    """The least and the greatest number that a `sitofp` or `uitofp` can be given."""
    count = 1 << integer_type(conversion.source).width
    least = -(count // 2) if isinstance(conversion, SIToFPOp) else 0
    return least, least + count - 1
