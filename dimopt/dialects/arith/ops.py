"""The ops of the arith dialect. The conversions among them are in `casts.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.arith import casts as casts
from dimopt.dialects.arith.base import (
    FAST_MATH,
    FAST_MATH_SYNTAX,
    NO_FLAGS,
    Comparison,
    DividingBinary,
    Division,
    Elementwise,
    FloatBinary,
    FloatUnary,
    IntegerBinary,
    RoundingBinary,
    WrappingBinary,
    bool_like,
)
from dimopt.ir import (
    BOOL_LIKE,
    COMMUTATIVE,
    CONSTANT,
    EXECUTE,
    FLOAT_LIKE,
    FOLD,
    I1,
    INDEX,
    INTEGER_LIKE,
    PURE,
    Attr,
    DenseAttr,
    DenseResourceAttr,
    Era,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Numerics,
    OpaqueAttr,
    Operand,
    Operation,
    Result,
    ShapedType,
    VectorType,
    attribute_type,
    element_type,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds


class TypedValue(Directive):
    """`1 : i32`: an attribute, and a result of its type."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, value = parser.position, parser.attribute()
        type_ = attribute_type(value)
        if type_ is None:
            raise parser.error("expected an attribute that has a type", at)
        draft.attributes[self.names[0]] = value
        draft.types[self.names[1]] = [type_]

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.attributes[self.names[0]]))


class ConstantOp(Operation, name="arith.constant"):
    """A number, or a tensor or vector of numbers."""

    value = Attr(kinds.ANY)
    result = Result()

    syntax = "attr-dict custom<TypedValue>($value, $result)"
    traits = (CONSTANT,)
    promises = {EXECUTE}
    has_only_type_rules = True
    former_names = {"std.constant": Era.Y2021}

    def verify(self) -> None:
        value, type_ = self.value, self.result.type
        if attribute_type(value) is not type_:
            raise self.error("failed to verify that all of {value, result} have same type")
        if isinstance(type_, IntegerType) and type_.signedness:
            raise self.error("integer return type must be signless")
        is_foreign_elements = isinstance(value, OpaqueAttr) and isinstance(type_, ShapedType)
        if not (isinstance(value, _NUMERIC) or is_foreign_elements):
            raise self.error("value must be an integer, float, or elements attribute")
        is_scalable = isinstance(type_, VectorType) and type_.scalable_axes
        if is_scalable and not (isinstance(value, DenseAttr) and value.is_splat):
            raise self.error("initializing scalable vectors is only supported for splats")

    def result_names(self) -> Sequence[str]:
        value = self.value
        if not isinstance(value, IntegerAttr) or value.value.bit_length() > 128:
            return ("cst",)
        if value.type is I1:
            return ("true" if value.value else "false",)
        return (f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}",)


_NUMERIC = (IntegerAttr, FloatAttr, DenseAttr, DenseResourceAttr)


class AddIOp(WrappingBinary, name="arith.addi"):
    """The sum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    former_names = {"std.addi": Era.Y2021}


class SubIOp(WrappingBinary, name="arith.subi"):
    """The difference."""

    former_names = {"std.subi": Era.Y2021}
    promises = {FOLD, EXECUTE}


class MulIOp(WrappingBinary, name="arith.muli"):
    """The product."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    former_names = {"std.muli": Era.Y2021}


class DivSIOp(DividingBinary, Division, name="arith.divsi"):
    """The signed quotient, rounded toward zero."""

    former_names = {"std.divi_signed": Era.Y2021}
    promises = {FOLD, EXECUTE}


class DivUIOp(DividingBinary, Division, name="arith.divui"):
    """The unsigned quotient, rounded down."""

    former_names = {"std.divi_unsigned": Era.Y2021}
    promises = {FOLD, EXECUTE}


class CeilDivSIOp(Division, name="arith.ceildivsi"):
    """The signed quotient, rounded up."""

    promises = {FOLD, EXECUTE}


class CeilDivUIOp(Division, name="arith.ceildivui"):
    """The unsigned quotient, rounded up."""

    promises = {FOLD, EXECUTE}


class FloorDivSIOp(Division, name="arith.floordivsi"):
    """The signed quotient, rounded down."""

    promises = {FOLD, EXECUTE}


class RemSIOp(Division, name="arith.remsi"):
    """The remainder, with the sign of the dividend."""

    former_names = {"std.remi_signed": Era.Y2021}
    promises = {FOLD, EXECUTE}


class RemUIOp(Division, name="arith.remui"):
    """The unsigned remainder."""

    former_names = {"std.remi_unsigned": Era.Y2021}
    promises = {FOLD, EXECUTE}


class AndIOp(IntegerBinary, name="arith.andi"):
    """Bitwise and."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}


class OrIOp(IntegerBinary, name="arith.ori"):
    """Bitwise or."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}


class XOrIOp(IntegerBinary, name="arith.xori"):
    """Bitwise exclusive or."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}


class ShLIOp(WrappingBinary, name="arith.shli"):
    """Shifts left. A shift by the width or more is poison."""

    promises = {FOLD, EXECUTE}


class ShRSIOp(DividingBinary, name="arith.shrsi"):
    """Shifts right, repeating the sign bit."""

    promises = {FOLD, EXECUTE}


class ShRUIOp(DividingBinary, name="arith.shrui"):
    """Shifts right, filling with zeros."""

    promises = {FOLD, EXECUTE}


class MaxSIOp(IntegerBinary, name="arith.maxsi"):
    """The signed maximum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class MaxUIOp(IntegerBinary, name="arith.maxui"):
    """The unsigned maximum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class MinSIOp(IntegerBinary, name="arith.minsi"):
    """The signed minimum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class MinUIOp(IntegerBinary, name="arith.minui"):
    """The unsigned minimum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class AddFOp(RoundingBinary, name="arith.addf"):
    """The sum."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    former_names = {"std.addf": Era.Y2021}
    numerics = Numerics.ROUNDS | Numerics.ADDS


class SubFOp(RoundingBinary, name="arith.subf"):
    """The difference."""

    former_names = {"std.subf": Era.Y2021}
    promises = {FOLD, EXECUTE}
    numerics = Numerics.ROUNDS | Numerics.ADDS


class MulFOp(RoundingBinary, name="arith.mulf"):
    """The product."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    former_names = {"std.mulf": Era.Y2021}


class DivFOp(RoundingBinary, name="arith.divf"):
    """The quotient."""

    former_names = {"std.divf": Era.Y2021}
    promises = {FOLD, EXECUTE}


class RemFOp(FloatBinary, name="arith.remf"):
    """The remainder, with the sign of the dividend."""

    promises = {FOLD, EXECUTE}


class MaximumFOp(FloatBinary, name="arith.maximumf"):
    """The maximum, or NaN if either is; -0 is below +0."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class MinimumFOp(FloatBinary, name="arith.minimumf"):
    """The minimum, or NaN if either is; -0 is below +0."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES


class MaxNumFOp(FloatBinary, name="arith.maxnumf"):
    """The maximum, passing over a NaN."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES | Numerics.ZEROS_TIE


class MinNumFOp(FloatBinary, name="arith.minnumf"):
    """The minimum, passing over a NaN."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}
    numerics = Numerics.COMPARES | Numerics.ZEROS_TIE


class MaximumNumFOp(FloatBinary, name="arith.maximumnumf"):
    """The maximum, passing over a NaN; -0 is below +0."""

    traits = (PURE, COMMUTATIVE)
    promises = {EXECUTE}
    known_in = Era.MLIR24
    numerics = Numerics.COMPARES


class MinimumNumFOp(FloatBinary, name="arith.minimumnumf"):
    """The minimum, passing over a NaN; -0 is below +0."""

    traits = (PURE, COMMUTATIVE)
    promises = {EXECUTE}
    known_in = Era.MLIR24
    numerics = Numerics.COMPARES


class NegFOp(FloatUnary, name="arith.negf"):
    """Flips the sign."""

    promises = {FOLD, EXECUTE}
    numerics = Numerics.NONE


class FlushDenormalsOp(Elementwise, name="arith.flush_denormals"):
    """Makes a subnormal number a zero of the same sign."""

    operand = Operand(like="result")
    result = Result(FLOAT_LIKE)

    syntax = "$operand attr-dict `:` type($result)"
    known_in = Era.MLIR24
    promises = {EXECUTE}


class ExtendedSum(Elementwise):
    lhs = Operand(like="sum")
    rhs = Operand(like="sum")
    sum = Result(INTEGER_LIKE)
    overflow = Result(BOOL_LIKE, like="sum", via=bool_like)

    syntax = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"


class AddUIExtendedOp(ExtendedSum, name="arith.addui_extended"):
    """The unsigned sum, and whether it carried."""

    traits = (PURE, COMMUTATIVE)
    promises = {FOLD, EXECUTE}

    def result_names(self) -> Sequence[str]:
        return ("sum", "overflow")


class SubUIExtendedOp(ExtendedSum, name="arith.subui_extended"):
    """The unsigned difference, and whether it borrowed."""

    known_in = Era.MLIR24
    promises = {FOLD, EXECUTE}

    def result_names(self) -> Sequence[str]:
        return ("diff", "borrow")


class ExtendedProduct(Elementwise):
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(like="lhs")
    low = Result(like="lhs")
    high = Result(like="lhs")

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"
    traits = (PURE, COMMUTATIVE)

    def result_names(self) -> Sequence[str]:
        return ("low", "high")


class MulSIExtendedOp(ExtendedProduct, name="arith.mulsi_extended"):
    """Both halves of the signed product."""

    promises = {FOLD, EXECUTE}


class MulUIExtendedOp(ExtendedProduct, name="arith.mului_extended"):
    """Both halves of the unsigned product."""

    promises = {FOLD, EXECUTE}


class CmpIOp(Comparison, name="arith.cmpi"):
    """Compares integers."""

    lhs = Operand(INTEGER_LIKE)
    predicate = Attr(kinds.Choice("eq ne slt sle sgt sge ult ule ugt uge"))

    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"
    former_names = {"std.cmpi": Era.Y2021}
    promises = {FOLD, EXECUTE}


class CmpFOp(Comparison, name="arith.cmpf"):
    """Compares floats. With a NaN, the `o` predicates are false and the `u` ones true."""

    lhs = Operand(FLOAT_LIKE)
    predicate = Attr(
        kinds.Choice("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
    )
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)

    syntax = f"$predicate `,` $lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($lhs)"
    promises = {FOLD, EXECUTE}


class SelectTypes(Directive):
    """The result's type, after the condition's if that is not `i1`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        first = parser.type()
        condition, result = (first, parser.type()) if parser.accept(",") else (I1, first)
        draft.types.update(condition=[condition], result=[result])

    def write(self, printer: Printer, op: SelectOp) -> None:
        shown = [op.result] if op.condition.type is I1 else [op.condition, op.result]
        printer.write(printer.types_of(shown))


class SelectOp(Elementwise, name="arith.select"):
    """One of two values, whole or element by element."""

    condition = Operand(BOOL_LIKE)
    true_value = Operand(like="result")
    false_value = Operand(like="result")
    result = Result()

    syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` custom<SelectTypes>()"
    former_names = {"std.select": Era.Y2021}
    promises = {FOLD, EXECUTE}

    def chosen_operands(self) -> tuple[int, ...]:
        return (1, 2) if self.condition.type is I1 else ()

    def verify(self) -> None:
        condition, result = self.condition.type, self.result.type
        if condition is not I1 and (
            element_type(result) is result or condition is not bool_like(result)
        ):
            raise self.error(
                f"expected condition type to have the same shape as the result type, "
                f"but got '{condition}'"
            )
