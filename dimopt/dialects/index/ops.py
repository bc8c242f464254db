"""The ops of the index dialect. Most are arith ops under other names, and use their models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from dimopt.dialects.arith import casts
from dimopt.dialects.arith import ops as arith
from dimopt.ir import (
    BOUNDS,
    CONSTANT,
    EXECUTE,
    FACTS,
    FOLD,
    I1,
    INDEX,
    PURE,
    SHAPES,
    Attr,
    Attribute,
    IntegralType,
    Numerics,
    Operand,
    Operation,
    Result,
)
from dimopt.syntax import kinds


class ArithAlias(Operation):
    """Computes what its `counterpart` in arith computes."""

    counterpart: ClassVar[type[Operation]]

    traits = (PURE,)
    promises = {FOLD, FACTS, BOUNDS, SHAPES, EXECUTE}
    has_only_type_rules = True

    def as_arith(self) -> Operation:
        """This op seen as its counterpart, for a model to read. The view is not part of the IR."""
        view = self.counterpart(attributes=self.counterpart_attributes(), location=self.location)
        view.operands, view.results, view.parent = self.operands, self.results, self.parent
        return view

    def counterpart_attributes(self) -> dict[str, Attribute]:
        return {}

    def may_trap(self) -> bool:
        return self.as_arith().may_trap()


class IndexBinary(ArithAlias):
    lhs = Operand(INDEX)
    rhs = Operand(INDEX)
    result = Result(INDEX)

    syntax = "$lhs `,` $rhs attr-dict"


class AddOp(IndexBinary, name="index.add"):
    """The sum."""

    counterpart = arith.AddIOp


class SubOp(IndexBinary, name="index.sub"):
    """The difference."""

    counterpart = arith.SubIOp


class MulOp(IndexBinary, name="index.mul"):
    """The product."""

    counterpart = arith.MulIOp


class DivSOp(IndexBinary, name="index.divs"):
    """The signed quotient, rounded toward zero."""

    counterpart = arith.DivSIOp


class DivUOp(IndexBinary, name="index.divu"):
    """The unsigned quotient, rounded down."""

    counterpart = arith.DivUIOp


class CeilDivSOp(IndexBinary, name="index.ceildivs"):
    """The signed quotient, rounded up."""

    counterpart = arith.CeilDivSIOp


class CeilDivUOp(IndexBinary, name="index.ceildivu"):
    """The unsigned quotient, rounded up."""

    counterpart = arith.CeilDivUIOp


class FloorDivSOp(IndexBinary, name="index.floordivs"):
    """The signed quotient, rounded down."""

    counterpart = arith.FloorDivSIOp


class RemSOp(IndexBinary, name="index.rems"):
    """The remainder, with the sign of the dividend."""

    counterpart = arith.RemSIOp


class RemUOp(IndexBinary, name="index.remu"):
    """The unsigned remainder."""

    counterpart = arith.RemUIOp


class MaxSOp(IndexBinary, name="index.maxs"):
    """The signed maximum."""

    counterpart = arith.MaxSIOp

    numerics = Numerics.COMPARES


class MaxUOp(IndexBinary, name="index.maxu"):
    """The unsigned maximum."""

    counterpart = arith.MaxUIOp

    numerics = Numerics.COMPARES


class MinSOp(IndexBinary, name="index.mins"):
    """The signed minimum."""

    counterpart = arith.MinSIOp

    numerics = Numerics.COMPARES


class MinUOp(IndexBinary, name="index.minu"):
    """The unsigned minimum."""

    counterpart = arith.MinUIOp

    numerics = Numerics.COMPARES


class ShlOp(IndexBinary, name="index.shl"):
    """Shifts left. A shift by the width or more is poison."""

    counterpart = arith.ShLIOp


class ShrSOp(IndexBinary, name="index.shrs"):
    """Shifts right, repeating the sign bit."""

    counterpart = arith.ShRSIOp


class ShrUOp(IndexBinary, name="index.shru"):
    """Shifts right, filling with zeros."""

    counterpart = arith.ShRUIOp


class AndOp(IndexBinary, name="index.and"):
    """Bitwise and."""

    counterpart = arith.AndIOp


class OrOp(IndexBinary, name="index.or"):
    """Bitwise or."""

    counterpart = arith.OrIOp


class XOrOp(IndexBinary, name="index.xor"):
    """Bitwise exclusive or."""

    counterpart = arith.XOrIOp


_ARITH_PREDICATE = arith.CmpIOp.schema.attributes["predicate"]
_PREDICATE = kinds.DialectChoice(
    "#index<cmp_predicate {}>", "eq ne slt sle sgt sge ult ule ugt uge"
)


class CmpOp(ArithAlias, name="index.cmp"):
    """Compares two indices."""

    predicate = Attr(_PREDICATE, "pred")
    lhs = Operand(INDEX)
    rhs = Operand(INDEX)
    result = Result(I1)

    syntax = "$predicate `(` $lhs `,` $rhs `)` attr-dict"
    counterpart = arith.CmpIOp

    numerics = Numerics.COMPARES

    def counterpart_attributes(self) -> dict[str, Attribute]:
        predicate = _ARITH_PREDICATE.kind.encode(self.predicate)
        assert predicate
        return {_ARITH_PREDICATE.key: predicate}


class IndexCast(ArithAlias):
    source = Operand(IntegralType)
    result = Result(IntegralType)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if (source is INDEX) == (result is INDEX):
            raise self.error(
                f"operand type '{source}' and result type '{result}' are cast incompatible"
            )


class CastSOp(IndexCast, name="index.casts"):
    """To or from `index`, extending the sign or truncating."""

    counterpart = casts.IndexCastOp


class CastUOp(IndexCast, name="index.castu"):
    """To or from `index`, extending with zeros or truncating."""

    counterpart = casts.IndexCastUIOp


class SizeOfOp(Operation, name="index.sizeof"):
    """The number of bits in an index on the target. A run takes it to be 64."""

    result = Result(INDEX)

    syntax = "attr-dict"
    traits = (PURE,)
    promises = {EXECUTE}


class ConstantOp(Operation, name="index.constant"):
    """A constant index."""

    value = Attr(kinds.INDEX_INT)
    result = Result(INDEX)

    syntax = "attr-dict $value"
    traits = (CONSTANT,)
    promises = {EXECUTE}

    def result_names(self) -> Sequence[str]:
        return (f"idx{self.value}",)


class BoolConstantOp(Operation, name="index.bool.constant"):
    """A constant `i1`."""

    value = Attr(kinds.BOOL)
    result = Result(I1)

    syntax = "attr-dict $value"
    traits = (CONSTANT,)
    promises = {EXECUTE}

    def result_names(self) -> Sequence[str]:
        return ("true" if self.value else "false",)
