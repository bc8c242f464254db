"""The ops that convert between element types."""

from __future__ import annotations

from dimopt.dialects.arith.base import (
    FAST_MATH,
    FAST_MATH_SYNTAX,
    NO_FLAGS,
    OVERFLOW,
    OVERFLOW_SYNTAX,
    ROUNDING,
    Cast,
    Elementwise,
    UnsignedCast,
    cast_syntax,
    same_container,
)
from dimopt.ir import (
    EXECUTE,
    FLOAT_LIKE,
    FOLD,
    INDEX,
    SINCE_MLIR22,
    Attr,
    Era,
    FloatType,
    IntegerType,
    Numerics,
    Operand,
    OptionalAttr,
    Result,
    Type,
    element_type,
)

_ROUNDING_SYNTAX = f"($rounding_mode^)? {FAST_MATH_SYNTAX}"


def _integer_width(type_: Type) -> int:
    return type_.width if isinstance(type_, IntegerType) and not type_.signedness else 0


def _float_width(type_: Type) -> int:
    return type_.width if isinstance(type_, FloatType) else 0


def _widens_integer(source: Type, result: Type) -> bool:
    return 0 < _integer_width(source) < _integer_width(result)


def _widens_float(source: Type, result: Type) -> bool:
    return 0 < _float_width(source) < _float_width(result)


def _narrows_integer(source: Type, result: Type) -> bool:
    return _widens_integer(result, source)


def _narrows_float(source: Type, result: Type) -> bool:
    return _widens_float(result, source)


def _keeps_float_width(source: Type, result: Type) -> bool:
    return source is not result and _float_width(source) == _float_width(result) > 0


def _integer_to_float(source: Type, result: Type) -> bool:
    return bool(_integer_width(source) and _float_width(result))


def _float_to_integer(source: Type, result: Type) -> bool:
    return _integer_to_float(result, source)


def _to_or_from_index(source: Type, result: Type) -> bool:
    return bool(
        _integer_width(result) if source is INDEX else _integer_width(source) and result is INDEX
    )


class ExtSIOp(Cast, name="arith.extsi"):
    """Widens an integer, repeating its sign bit."""

    former_names = {"std.sexti": Era.Y2021}
    converts = staticmethod(_widens_integer)
    promises = {FOLD, EXECUTE}


class ExtUIOp(UnsignedCast, name="arith.extui"):
    """Widens an integer with zeros."""

    former_names = {"std.zexti": Era.Y2021}
    converts = staticmethod(_widens_integer)
    promises = {FOLD, EXECUTE}


class TruncIOp(Cast, name="arith.trunci"):
    """Keeps the low bits of an integer."""

    overflow_flags = Attr(OVERFLOW, "overflowFlags", default=NO_FLAGS, known_in=SINCE_MLIR22)

    syntax = cast_syntax(OVERFLOW_SYNTAX)
    former_names = {"std.trunci": Era.Y2021}
    converts = staticmethod(_narrows_integer)
    promises = {FOLD, EXECUTE}


class ExtFOp(Cast, name="arith.extf"):
    """Converts to a wider float."""

    fastmath = OptionalAttr(FAST_MATH)

    syntax = cast_syntax(FAST_MATH_SYNTAX)
    converts = staticmethod(_widens_float)
    promises = {FOLD, EXECUTE}


class RoundingCast(Cast):
    rounding_mode = OptionalAttr(ROUNDING, "roundingmode")
    fastmath = OptionalAttr(FAST_MATH)

    syntax = cast_syntax(_ROUNDING_SYNTAX)
    numerics = Numerics.ROUNDS


class TruncFOp(RoundingCast, name="arith.truncf"):
    """Rounds to a narrower float."""

    converts = staticmethod(_narrows_float)
    promises = {FOLD, EXECUTE}


class ConvertFOp(RoundingCast, name="arith.convertf"):
    """Rounds to another float of the same width."""

    known_in = Era.MLIR24
    converts = staticmethod(_keeps_float_width)
    promises = {EXECUTE}


class SIToFPOp(Cast, name="arith.sitofp"):
    """Rounds a signed integer to a float."""

    converts = staticmethod(_integer_to_float)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.ROUNDS


class UIToFPOp(UnsignedCast, name="arith.uitofp"):
    """Rounds an unsigned integer to a float."""

    converts = staticmethod(_integer_to_float)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.ROUNDS


class FPToSIOp(Cast, name="arith.fptosi"):
    """Truncates a float to a signed integer."""

    converts = staticmethod(_float_to_integer)
    promises = {FOLD, EXECUTE}


class FPToUIOp(Cast, name="arith.fptoui"):
    """Truncates a float to an unsigned integer."""

    converts = staticmethod(_float_to_integer)
    promises = {FOLD, EXECUTE}


class IndexCastOp(Cast, name="arith.index_cast"):
    """To or from `index`, extending the sign or truncating."""

    former_names = {"std.index_cast": Era.Y2021}
    converts = staticmethod(_to_or_from_index)
    promises = {FOLD, EXECUTE}


class IndexCastUIOp(UnsignedCast, name="arith.index_castui"):
    """To or from `index`, extending with zeros or truncating."""

    converts = staticmethod(_to_or_from_index)
    promises = {FOLD, EXECUTE}


class BitcastOp(Cast, name="arith.bitcast"):
    """Reads the same bits as another type."""

    promises = {FOLD, EXECUTE}
    numerics = Numerics.READS_BITS

    @staticmethod
    def converts(source: Type, result: Type) -> bool:
        widths = [_integer_width(type_) or _float_width(type_) for type_ in (source, result)]
        return widths[0] == widths[1] > 0


class ScalingCast(Elementwise):
    source = Operand(FLOAT_LIKE)
    scale = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE)
    fastmath = OptionalAttr(FAST_MATH)

    known_in = SINCE_MLIR22
    numerics = Numerics.ROUNDS

    def verify_widens(self, narrow: Type, wide: Type) -> None:
        if not all(same_container(each.type, self.result.type) for each in self.operands):
            raise self.error("requires the same shape for all operands and results")
        if not _widens_float(element_type(narrow), element_type(wide)):
            raise self.error(
                f"operand type '{self.source.type}' and result type '{self.result.type}' "
                "are cast incompatible"
            )


_SCALING_TYPES = "attr-dict `:` type($source) `,` type($scale) `to` type($result)"


class ScalingExtFOp(ScalingCast, name="arith.scaling_extf"):
    """Widens a float and multiplies it by a power of two."""

    syntax = f"$source `,` $scale {FAST_MATH_SYNTAX} {_SCALING_TYPES}"
    promises = {EXECUTE}

    def verify(self) -> None:
        self.verify_widens(self.source.type, self.result.type)


class ScalingTruncFOp(ScalingCast, name="arith.scaling_truncf"):
    """Divides a float by a power of two and narrows it."""

    rounding_mode = OptionalAttr(ROUNDING, "roundingmode")

    syntax = f"$source `,` $scale {_ROUNDING_SYNTAX} {_SCALING_TYPES}"
    promises = {EXECUTE}

    def verify(self) -> None:
        self.verify_widens(self.result.type, self.source.type)
