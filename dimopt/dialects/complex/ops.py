"""The ops of the complex dialect. They take scalars only."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.arith.base import FAST_MATH, FAST_MATH_SYNTAX, NO_FLAGS
from dimopt.ir import (
    CONSTANT,
    EXECUTE,
    FOLD,
    I1,
    PURE,
    SINCE_MLIR22,
    Attr,
    ComplexType,
    Constraint,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Numerics,
    Operand,
    Operation,
    OptionalAttr,
    Result,
    Type,
)
from dimopt.syntax import kinds

COMPLEX_FLOAT: Constraint[ComplexType] = Constraint(
    "complex type with floating-point elements",
    lambda type_: isinstance(type_, ComplexType) and isinstance(type_.element, FloatType),
)
_EXPONENT: Constraint[IntegerType] = Constraint(
    "signless integer", lambda type_: isinstance(type_, IntegerType) and not type_.signedness
)


def part_type(type_: ComplexType) -> Type:
    return type_.element


class ComplexOp(Operation):
    traits = (PURE,)
    promises = {EXECUTE}
    has_only_type_rules = True


class ComplexUnary(ComplexOp):
    operand = Operand(COMPLEX_FLOAT)
    result = Result(like="operand")
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$operand {FAST_MATH_SYNTAX} attr-dict `:` type($operand)"
    numerics = Numerics.ROUNDS


class RealValued(ComplexUnary):
    result = Result(like="operand", via=part_type)


class ComplexBinary(ComplexOp):
    lhs = Operand(like="result")
    rhs = Operand(like="result")
    result = Result(COMPLEX_FLOAT)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result)"
    numerics = Numerics.ROUNDS


class ComplexComparison(ComplexOp):
    lhs = Operand(COMPLEX_FLOAT)
    rhs = Operand(like="lhs")
    result = Result(I1)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class ConstantOp(Operation, name="complex.constant"):
    """A constant, as its real and imaginary parts."""

    value = Attr(kinds.ARRAY)
    result = Result(ComplexType)

    syntax = "$value attr-dict `:` type($result)"
    traits = (CONSTANT,)
    promises = {EXECUTE}

    def verify(self) -> None:
        parts, element = self.value.items, self.result.type.element
        if len(parts) != 2:
            raise self.error(
                "requires 'value' to be a complex constant, represented as array of two values"
            )
        for part in parts:
            if not isinstance(part, FloatAttr | IntegerAttr) or part.type is not element:
                raise self.error(f"requires each part to be a number of type '{element}'")

    def result_names(self) -> Sequence[str]:
        return ("cst",)


class CreateOp(ComplexOp, name="complex.create"):
    """The number with these real and imaginary parts."""

    real = Operand(like="result", via=part_type)
    imaginary = Operand(like="result", via=part_type)
    result = Result(COMPLEX_FLOAT)

    syntax = "$real `,` $imaginary attr-dict `:` type($result)"


def _bit_count(type_: Type) -> int:
    if isinstance(type_, ComplexType):
        return 2 * _bit_count(type_.element)
    return type_.width if isinstance(type_, IntegerType | FloatType) else 0


class BitcastOp(ComplexOp, name="complex.bitcast"):
    """Reads a complex number's bits as an integer or a float, or the reverse."""

    operand = Operand()
    result = Result()

    syntax = "$operand attr-dict `:` type($operand) `to` type($result)"
    numerics = Numerics.READS_BITS

    def verify(self) -> None:
        source, result = self.operand.type, self.result.type
        if source is result:
            return
        if not (_bit_count(source) and _bit_count(result)):
            raise self.error("operand and result must be int/float/complex")
        if isinstance(source, ComplexType) == isinstance(result, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if _bit_count(source) != _bit_count(result):
            raise self.error("casting bitwidths do not match")


class PowiOp(ComplexOp, name="complex.powi"):
    """`lhs` to a signed integer power."""

    lhs = Operand(like="result")
    rhs = Operand(_EXPONENT)
    result = Result(COMPLEX_FLOAT)
    fastmath = OptionalAttr(FAST_MATH)

    syntax = f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($result) `,` type($rhs)"
    known_in = SINCE_MLIR22


class ReOp(RealValued, name="complex.re"):
    """The real part."""

    promises = {FOLD}


class ImOp(RealValued, name="complex.im"):
    """The imaginary part."""

    promises = {FOLD}


class AbsOp(RealValued, name="complex.abs"):
    """The distance from zero."""


class AngleOp(RealValued, name="complex.angle"):
    """The angle from the positive real axis."""


class EqualOp(ComplexComparison, name="complex.eq"):
    """Whether both parts are equal."""


class NotEqualOp(ComplexComparison, name="complex.neq"):
    """Whether either part differs or is NaN."""


class AddOp(ComplexBinary, name="complex.add"):
    """The sum."""


class SubOp(ComplexBinary, name="complex.sub"):
    """The difference."""


class MulOp(ComplexBinary, name="complex.mul"):
    """The product."""


class DivOp(ComplexBinary, name="complex.div"):
    """The quotient."""


class PowOp(ComplexBinary, name="complex.pow"):
    """`lhs` to the power `rhs`."""


class Atan2Op(ComplexBinary, name="complex.atan2"):
    """-i log((rhs + i lhs) / sqrt(rhs^2 + lhs^2))."""


class NegOp(ComplexUnary, name="complex.neg"):
    """Flips the sign of both parts."""


class ConjOp(ComplexUnary, name="complex.conj"):
    """Flips the sign of the imaginary part."""


class SignOp(ComplexUnary, name="complex.sign"):
    """z / abs(z), or z if that is zero."""


class SqrtOp(ComplexUnary, name="complex.sqrt"):
    """The square root."""


class RsqrtOp(ComplexUnary, name="complex.rsqrt"):
    """1 / sqrt(z)."""


class ExpOp(ComplexUnary, name="complex.exp"):
    """e to the power z."""


class Expm1Op(ComplexUnary, name="complex.expm1"):
    """exp(z) - 1."""


class LogOp(ComplexUnary, name="complex.log"):
    """The natural logarithm."""


class Log1pOp(ComplexUnary, name="complex.log1p"):
    """log(1 + z)."""


class SinOp(ComplexUnary, name="complex.sin"):
    """The sine."""


class CosOp(ComplexUnary, name="complex.cos"):
    """The cosine."""


class TanOp(ComplexUnary, name="complex.tan"):
    """The tangent."""


class TanhOp(ComplexUnary, name="complex.tanh"):
    """The hyperbolic tangent."""
