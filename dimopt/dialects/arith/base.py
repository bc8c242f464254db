"""The families of arithmetic ops, and the flags that they carry. The math dialect shares them."""

from __future__ import annotations

from typing import ClassVar

from dimopt.ir import (
    BLOCKING,
    BOOL_LIKE,
    BOUNDS,
    FACTS,
    FLOAT_LIKE,
    I1,
    I32,
    INTEGER_LIKE,
    PADDING,
    PATTERNS,
    PURE,
    SHAPES,
    SINCE_MLIR22,
    Attr,
    ContainerType,
    Era,
    Numerics,
    Operand,
    Operation,
    OptionalAttr,
    Result,
    ShapedType,
    Type,
    VectorType,
    element_type,
    shapes_compatible,
    with_element,
)
from dimopt.ir.queries import uniform_int
from dimopt.ir.traits import Trait
from dimopt.syntax import kinds

NO_FLAGS: frozenset[str] = frozenset()
FAST_MATH = kinds.Flags("arith.fastmath", "reassoc nnan ninf nsz arcp contract afn", every="fast")
OVERFLOW = kinds.Flags("arith.overflow", "nsw nuw", separator=", ")
ROUNDING = kinds.Choice("to_nearest_even downward upward toward_zero to_nearest_away", I32)

FAST_MATH_SYNTAX = "(`fastmath` `` $fastmath^)?"
OVERFLOW_SYNTAX = "(`overflow` `` $overflow_flags^)?"


def bool_like(type_: Type) -> Type:
    return with_element(type_, I1)


def same_container(a: Type, b: Type) -> bool:
    """Whether both are scalars, or containers of one kind whose shapes may be equal."""
    if not (isinstance(a, ContainerType) and isinstance(b, ContainerType)):
        return isinstance(a, ContainerType) == isinstance(b, ContainerType)
    if isinstance(a, VectorType) or isinstance(b, VectorType):
        return a.with_element(I1) is b.with_element(I1)
    if isinstance(a, ShapedType) and isinstance(b, ShapedType):
        return type(a) is type(b) and shapes_compatible(a.shape, b.shape)
    return True


class Elementwise(Operation):
    """Works on scalars, and on tensors and vectors element by element."""

    traits: ClassVar[tuple[Trait, ...]] = (PURE,)
    promises = {PATTERNS, FACTS, BOUNDS, BLOCKING, SHAPES, PADDING}
    has_only_type_rules = True


class IntegerBinary(Elementwise):
    lhs = Operand(like="result")
    rhs = Operand(like="result")
    result = Result(INTEGER_LIKE)

    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class WrappingBinary(IntegerBinary):
    """Wraps around, unless `nsw` or `nuw` makes that poison."""

    overflow_flags = Attr(OVERFLOW, "overflowFlags", default=NO_FLAGS)

    syntax = f"$lhs `,` $rhs {OVERFLOW_SYNTAX} attr-dict `:` type($result)"


class DividingBinary(IntegerBinary):
    """With `exact`, a remainder makes the result poison."""

    is_exact = Attr(kinds.PRESENT, "isExact", default=False, known_in=SINCE_MLIR22)

    syntax = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)"


class Division(IntegerBinary):
    """Traps if the divisor is 0, and a signed one also if the quotient overflows."""

    def may_trap(self) -> bool:
        return uniform_int(self.rhs) in (None, 0, -1)


class FloatUnary(Elementwise):
    operand = Operand(like="result")
    result = Result(FLOAT_LIKE)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$operand {FAST_MATH_SYNTAX} attr-dict `:` type($result)"
    numerics = Numerics.ROUNDS


class FloatBinary(Elementwise):
    lhs = Operand(like="result")
    rhs = Operand(like="result")
    result = Result(FLOAT_LIKE)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result)"
    numerics = Numerics.ROUNDS


class RoundingBinary(FloatBinary):
    rounding_mode = OptionalAttr(ROUNDING, "roundingmode", known_in=Era.MLIR24)

    syntax = f"$lhs `,` $rhs ($rounding_mode^)? {FAST_MATH_SYNTAX} attr-dict `:` type($result)"


class Comparison(Elementwise):
    lhs = Operand()
    rhs = Operand(like="lhs")
    result = Result(BOOL_LIKE, like="lhs", via=bool_like)

    numerics = Numerics.COMPARES


def cast_syntax(options: str = "") -> str:
    return f"$source {options} attr-dict `:` type($source) `to` type($result)"


class Cast(Elementwise):
    source = Operand()
    result = Result()

    syntax = cast_syntax()

    @staticmethod
    def converts(source: Type, result: Type) -> bool:
        """Whether it can take the one element type to the other."""
        raise NotImplementedError

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if not same_container(source, result):
            raise self.error("requires the same shape for all operands and results")
        if (
            isinstance(source, ShapedType)
            and isinstance(result, ShapedType)
            and source.shape != result.shape
        ):
            raise self.error("failed to verify that input and output have the same dimensions")
        if not self.converts(element_type(source), element_type(result)):
            raise self.error(
                f"operand type '{source}' and result type '{result}' are cast incompatible"
            )


class UnsignedCast(Cast):
    """With `nneg`, a source whose top bit is set makes the result poison."""

    non_negative = Attr(kinds.PRESENT, "nonNeg", default=False, known_in=Era.MLIR24)

    syntax = cast_syntax("(`nneg` $non_negative^)?")
