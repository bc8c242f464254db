"""The vector ops that repeat, reorder or regroup elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.vector.base import (
    FIXED_VECTOR,
    RANKED_VECTOR,
    Axis,
    ListsIntegers,
    VectorOp,
    axes_of,
    minor_bits,
    vector_of,
)
from dimopt.dialects.vector.elements import POISON_INDEX
from dimopt.ir import (
    Attr,
    DenseArrayAttr,
    MemRefType,
    Numerics,
    Operand,
    Result,
    Type,
    VectorType,
    element_type,
)
from dimopt.ir.layouts import strided_layout
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds


class VectorCast(VectorOp):
    source = Operand(VectorType)
    result = Result(VectorType)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class BroadcastOp(VectorOp, name="vector.broadcast"):
    """Repeats a scalar or a vector along new leading axes, and along its axes of size 1."""

    source = Operand()
    result = Result(VectorType)

    syntax = VectorCast.syntax

    def verify(self) -> None:
        source, result = axes_of(self.source.type), axes_of(self.result.type)
        if not isinstance(self.source.type, VectorType):
            if self.source.type is not self.result.type.element:
                raise self.error("source type is not a vector or the result's element type")
            return
        self.verify_element(self.source)
        if len(source) > len(result):
            raise self.error("source rank higher than destination rank")
        for old, new in zip(source[::-1], result[::-1], strict=False):
            if old not in (new, Axis(1)) and not (old == Axis(1, True) and new.is_scalable):
                raise self.error(f"dimension mismatch ({old.size} vs. {new.size})")


class ShapeCastOp(VectorCast, name="vector.shape_cast"):
    """The same elements, in the same row-major order, in another shape."""

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        self.verify_element(self.source)
        if source.element_count != result.element_count:
            raise self.error(
                f"has different number of elements at source ({source.element_count}) "
                f"and result ({result.element_count})"
            )
        if len(source.scalable_axes) != len(result.scalable_axes):
            raise self.error("has different number of scalable dims at source and result")


class BitCastOp(VectorCast, name="vector.bitcast"):
    """Reads the bits of each innermost row as elements of another type."""

    numerics = Numerics.READS_BITS

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.rank != result.rank:
            raise self.error("failed to verify that all of {source, result} have same rank")
        if source.shape[:-1] != result.shape[:-1] or source.scalable_axes != result.scalable_axes:
            raise self.error("may change only the size of the innermost dimension")
        if minor_bits(source) != minor_bits(result):
            raise self.error("source/result bitwidth of the minor 1-D vectors must be equal")


class TransposeOp(VectorCast, name="vector.transpose"):
    """Permutes the axes: axis i of the result is axis `permutation[i]` of the source."""

    permutation = Attr(kinds.INT64_ARRAY)

    syntax = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        axes = axes_of(self.source.type)
        if sorted(self.permutation) != [*range(len(axes))]:
            raise self.error(f"expected a permutation of its {len(axes)} dimensions")
        moved = [axes[at] for at in self.permutation]
        self.verify_result(vector_of(moved, self.source.type.element))


def _shuffled_type(first: Type, count: int) -> Type:
    return vector_of([Axis(count), *axes_of(first)[1:]], element_type(first))


class ShuffleTypes(Directive):
    """The types of the operands, from which and from the mask that of the result follows."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        types = draft.types["operands"] = parser.separated(parser.type)
        mask = draft.attributes["mask"]
        assert isinstance(mask, DenseArrayAttr)
        if not mask.values:
            raise draft.error("needs a mask that is not empty")
        draft.types["results"] = [_shuffled_type(types[0], len(mask.values))]

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.types_of(op.operands))


class ShuffleOp(ListsIntegers, name="vector.shuffle"):
    """Picks rows, by number, from those of one vector followed by those of another."""

    first = Operand(FIXED_VECTOR)
    second = Operand(FIXED_VECTOR)
    mask = Attr(kinds.INT64_ARRAY)
    result = Result(RANKED_VECTOR)

    syntax = "$first `,` $second $mask attr-dict `:` custom<ShuffleTypes>()"
    listed_key = "mask"

    def verify(self) -> None:
        first, second = axes_of(self.first.type), axes_of(self.second.type)
        self.verify_element(*self.operands)
        if len(first) != len(second) or first[1:] != second[1:]:
            raise self.error("needs operands that differ only in their leading dimension")
        rows = first[0].size + second[0].size if first else 2
        for number, row in enumerate(self.mask, 1):
            if not POISON_INDEX <= row < rows:
                raise self.error(f"mask index #{number} out of range")
        self.verify_result(_shuffled_type(self.first.type, len(self.mask)))


def _doubled(type_: VectorType) -> VectorType:
    *outer, last = axes_of(type_) or [Axis(1)]
    return vector_of([*outer, last._replace(size=2 * last.size)], type_.element)


class InterleaveOp(VectorOp, name="vector.interleave"):
    """Takes elements from two vectors in turn, along the innermost axis."""

    lhs = Operand(VectorType)
    rhs = Operand(like="lhs")
    result = Result(like="lhs", via=_doubled)

    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"


class DeinterleaveOp(VectorOp, name="vector.deinterleave"):
    """The elements at even positions of the innermost axis, and those at odd ones."""

    source = Operand(like="even", via=_doubled)
    even = Result(RANKED_VECTOR)
    odd = Result(like="even")

    syntax = "$source attr-dict `:` type($source) `->` type($even)"

    def result_names(self) -> Sequence[str]:
        return ("res1", "res2")


class TypeCastOp(VectorOp, name="vector.type_cast"):
    """Views the trailing axes of a memref as the axes of its vector elements, or the reverse."""

    memref = Operand(MemRefType)
    result = Result(MemRefType)

    syntax = "$memref attr-dict `:` type($memref) `to` type($result)"

    def verify(self) -> None:
        source, result = self.memref.type, self.result.type
        for type_ in (source, result):
            if type_.dynamic_axes:
                raise self.error(f"needs a statically shaped memref, but got '{type_}'")
            if strided_layout(type_) is not strided_layout(MemRefType(type_.shape, type_.element)):
                raise self.error(f"needs a memref with identity layout, but got '{type_}'")
        if source.space is not result.space:
            raise self.error("expects result in same memory space")
        if element_type(source.element) is not element_type(result.element):
            raise self.error("expects result and operand with same underlying scalar type")
        if _whole_shape(source) != _whole_shape(result):
            raise self.error("expects concatenated result and operand shapes to be equal")


def _whole_shape(type_: MemRefType) -> list[int | None]:
    return [*type_.shape, *(axis.size for axis in axes_of(type_.element))]
