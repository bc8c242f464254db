"""The math ops."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.arith.base import (
    FAST_MATH,
    FAST_MATH_SYNTAX,
    NO_FLAGS,
    ROUNDING,
    Elementwise,
    FloatBinary,
    FloatUnary,
    IntegerBinary,
    bool_like,
    same_container,
)
from dimopt.ir import (
    BOOL_LIKE,
    EXECUTE,
    FACTS,
    FLOAT_LIKE,
    FOLD,
    INTEGER_LIKE,
    SINCE_MLIR22,
    Attr,
    Era,
    Numerics,
    Operand,
    OptionalAttr,
    Result,
)


class IntegerUnary(Elementwise):
    operand = Operand(like="result")
    result = Result(INTEGER_LIKE)

    syntax = "$operand attr-dict `:` type($result)"


class Classification(Elementwise):
    operand = Operand(FLOAT_LIKE)
    result = Result(BOOL_LIKE, like="operand", via=bool_like)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$operand @mlir24 {FAST_MATH_SYNTAX} attr-dict `:` type($operand)"
    known_in = SINCE_MLIR22


class AbsFOp(FloatUnary, name="math.absf"):
    """The magnitude."""

    former_names = {"std.absf": Era.Y2021}
    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class AcosOp(FloatUnary, name="math.acos"):
    """The inverse cosine."""

    promises = {EXECUTE}


class AcoshOp(FloatUnary, name="math.acosh"):
    """The inverse hyperbolic cosine."""

    promises = {EXECUTE}


class AsinOp(FloatUnary, name="math.asin"):
    """The inverse sine."""

    promises = {EXECUTE}


class AsinhOp(FloatUnary, name="math.asinh"):
    """The inverse hyperbolic sine."""

    promises = {EXECUTE}


class AtanOp(FloatUnary, name="math.atan"):
    """The inverse tangent."""

    promises = {EXECUTE}


class AtanhOp(FloatUnary, name="math.atanh"):
    """The inverse hyperbolic tangent."""

    promises = {EXECUTE}


class CbrtOp(FloatUnary, name="math.cbrt"):
    """The cube root."""

    promises = {EXECUTE}


class CeilOp(FloatUnary, name="math.ceil"):
    """Rounds up to a whole number."""

    former_names = {"std.ceilf": Era.Y2021}
    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class CosOp(FloatUnary, name="math.cos"):
    """The cosine."""

    promises = {EXECUTE}


class CoshOp(FloatUnary, name="math.cosh"):
    """The hyperbolic cosine."""

    promises = {EXECUTE}


class ErfOp(FloatUnary, name="math.erf"):
    """The error function."""

    promises = {EXECUTE}


class ErfcOp(FloatUnary, name="math.erfc"):
    """1 - erf(x)."""

    known_in = SINCE_MLIR22
    promises = {EXECUTE}


class ExpOp(FloatUnary, name="math.exp"):
    """e to the power x."""

    promises = {EXECUTE}


class Exp2Op(FloatUnary, name="math.exp2"):
    """2 to the power x."""

    promises = {EXECUTE}


class ExpM1Op(FloatUnary, name="math.expm1"):
    """exp(x) - 1."""

    promises = {EXECUTE}


class FloorOp(FloatUnary, name="math.floor"):
    """Rounds down to a whole number."""

    former_names = {"std.floorf": Era.Y2021}
    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class LogOp(FloatUnary, name="math.log"):
    """The natural logarithm."""

    promises = {EXECUTE}


class Log10Op(FloatUnary, name="math.log10"):
    """The logarithm to base 10."""

    promises = {EXECUTE}


class Log1pOp(FloatUnary, name="math.log1p"):
    """log(1 + x)."""

    promises = {EXECUTE}


class Log2Op(FloatUnary, name="math.log2"):
    """The logarithm to base 2."""

    promises = {EXECUTE}


class RoundOp(FloatUnary, name="math.round"):
    """Rounds to the nearest whole number, ties away from zero."""

    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class RoundEvenOp(FloatUnary, name="math.roundeven"):
    """Rounds to the nearest whole number, ties to even."""

    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class RsqrtOp(FloatUnary, name="math.rsqrt"):
    """1 / sqrt(x)."""

    promises = {EXECUTE}


class SinOp(FloatUnary, name="math.sin"):
    """The sine."""

    promises = {EXECUTE}


class SinhOp(FloatUnary, name="math.sinh"):
    """The hyperbolic sine."""

    promises = {EXECUTE}


class SqrtOp(FloatUnary, name="math.sqrt"):
    """The square root."""

    promises = {FOLD, EXECUTE}


class TanOp(FloatUnary, name="math.tan"):
    """The tangent."""

    promises = {EXECUTE}


class TanhOp(FloatUnary, name="math.tanh"):
    """The hyperbolic tangent."""

    promises = {EXECUTE}


class TruncOp(FloatUnary, name="math.trunc"):
    """Rounds to a whole number, toward zero."""

    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class Atan2Op(FloatBinary, name="math.atan2"):
    """The angle of the point (rhs, lhs)."""

    promises = {EXECUTE}


class CopySignOp(FloatBinary, name="math.copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""

    former_names = {"std.copysign": Era.Y2021}
    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class PowFOp(FloatBinary, name="math.powf"):
    """`lhs` to the power `rhs`."""

    promises = {EXECUTE}


class IsFiniteOp(Classification, name="math.isfinite"):
    """Whether it is neither infinite nor NaN."""

    promises = {FOLD, EXECUTE}


class IsInfOp(Classification, name="math.isinf"):
    """Whether it is infinite."""

    promises = {FOLD, EXECUTE}


class IsNaNOp(Classification, name="math.isnan"):
    """Whether it is NaN."""

    promises = {FOLD, EXECUTE}


class IsNormalOp(Classification, name="math.isnormal"):
    """Whether it is finite, and neither zero nor subnormal."""

    promises = {EXECUTE}


class AbsIOp(IntegerUnary, name="math.absi"):
    """The magnitude; the most negative number stays as it is."""

    promises = {FOLD, FACTS, EXECUTE}


class CountLeadingZerosOp(IntegerUnary, name="math.ctlz"):
    """The number of zero bits above the highest one."""

    promises = {FOLD, FACTS, EXECUTE}


class CountTrailingZerosOp(IntegerUnary, name="math.cttz"):
    """The number of zero bits below the lowest one."""

    promises = {FOLD, FACTS, EXECUTE}


class CtPopOp(IntegerUnary, name="math.ctpop"):
    """The number of bits that are set."""

    promises = {FOLD, FACTS, EXECUTE}


class IPowIOp(IntegerBinary, name="math.ipowi"):
    """`lhs` to the power `rhs`, both signed."""

    promises = {FOLD, EXECUTE}


class FPowIOp(Elementwise, name="math.fpowi"):
    """A float to a signed integer power."""

    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(INTEGER_LIKE)
    result = Result(like="lhs")
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)"
    promises = {EXECUTE}
    numerics = Numerics.ROUNDS

    def verify(self) -> None:
        if not same_container(self.lhs.type, self.rhs.type):
            raise self.error("requires the same shape for all operands and results")


class FmaOp(Elementwise, name="math.fma"):
    """a * b + c, rounded once."""

    a = Operand(like="result")
    b = Operand(like="result")
    c = Operand(like="result")
    result = Result(FLOAT_LIKE)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)
    rounding_mode = OptionalAttr(ROUNDING, "roundingmode", known_in=Era.MLIR24)

    syntax = f"$a `,` $b `,` $c ($rounding_mode^)? {FAST_MATH_SYNTAX} attr-dict `:` type($result)"
    former_names = {"std.fmaf": Era.Y2021}
    promises = {EXECUTE}
    numerics = Numerics.ROUNDS


class ClampFOp(Elementwise, name="math.clampf"):
    """The nearest number from `min` to `max`."""

    value = Operand(like="result")
    min = Operand(like="result")
    max = Operand(like="result")
    result = Result(FLOAT_LIKE)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$value `to` ` ` `[` $min `,` $max `]` {FAST_MATH_SYNTAX} attr-dict `:` type($result)"
    known_in = SINCE_MLIR22
    promises = {EXECUTE}
    numerics = Numerics.COMPARES


class SincosOp(Elementwise, name="math.sincos"):
    """The sine and the cosine."""

    operand = Operand(FLOAT_LIKE)
    sin = Result(like="operand")
    cos = Result(like="operand")
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$operand {FAST_MATH_SYNTAX} attr-dict `:` type($operand)"
    known_in = SINCE_MLIR22
    promises = {EXECUTE}
    numerics = Numerics.ROUNDS

    def result_names(self) -> Sequence[str]:
        return ("sin", "cos")
