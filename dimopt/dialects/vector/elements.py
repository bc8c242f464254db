"""The vector ops that take a part out of a vector, or put one in."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from dimopt.dialects.vector.base import (
    FIXED_VECTOR,
    FLAT_VECTOR,
    INTEGERS,
    RANKED_VECTOR,
    Axis,
    VectorOp,
    axes_of,
    vector_of,
    vector_or_scalar,
    vectors_that,
)
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    INDEX,
    SINCE_MLIR22,
    Attr,
    Operand,
    Operands,
    OpFoldResult,
    Result,
    Results,
    Type,
    Value,
    VectorType,
    element_type,
    join_mixed,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds

POISON_INDEX = -1
"""A static position that makes the result poison."""

_SCALABLE_FLAT = vectors_that(
    "scalable vector of rank 1", lambda type_: type_.rank == 1 and type_.scalable_axes
)


class Positioned(VectorOp):
    """Names a part of a vector by its position along the leading axes."""

    static_position = Attr(kinds.INT64_ARRAY)

    @property
    def position(self) -> list[OpFoldResult]:
        return join_mixed(self.static_position, self._dynamic_entries)

    @property
    def _dynamic_entries(self) -> Sequence[Value]:
        return self.schema.members(self, self.schema.fields["dynamic_position"])

    def part_axes(self, whole: VectorType) -> list[Axis]:
        """The axes that the position leaves. Raises an error if it does not fit `whole`."""
        static, axes = self.static_position, axes_of(whole)
        if static.count(DYNAMIC) != len(self._dynamic_entries):
            raise self.error("mismatch between dynamic and static positions")
        if len(static) > len(axes):
            raise self.error("expected position attribute of rank no greater than vector rank")
        for number, (entry, axis) in enumerate(zip(static, axes, strict=False), 1):
            if entry not in (DYNAMIC, POISON_INDEX) and not 0 <= entry < axis.size:
                raise self.error(
                    f"expected position attribute #{number} to be a non-negative integer "
                    "smaller than the corresponding vector dimension or poison (-1)"
                )
        return axes[len(static) :]


_POSITION = "custom<MixedList>($dynamic_position, $static_position)"


class ExtractOp(Positioned, name="vector.extract"):
    """The element, or the vector of lower rank, at a position. Past the end it is poison."""

    source = Operand(VectorType)
    dynamic_position = Operands(INDEX)
    result = Result()

    syntax = f"$source `` {_POSITION} attr-dict `:` type($result) `from` type($source)"
    promises = {CONVERT}

    @property
    def wraps_its_element(self) -> bool:
        """Whether it gives one element as a `vector<1xT>`, as eras before mlir24 allow."""
        source = self.source.type
        is_element = len(self.static_position) == source.rank
        return is_element and self.result.type is VectorType([1], source.element)

    def verify(self) -> None:
        axes = self.part_axes(self.source.type)
        if not self.wraps_its_element:
            self.verify_result(vector_or_scalar(axes, self.source.type.element))


class InsertOp(Positioned, name="vector.insert"):
    """A vector with the part at a position replaced. Past the end it is poison."""

    value = Operand()
    dest = Operand(VectorType)
    dynamic_position = Operands(INDEX)
    result = Result(like="dest")

    syntax = f"$value `,` $dest {_POSITION} attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        self.verify_element(self.value)
        if self.part_axes(self.dest.type) != axes_of(self.value.type):
            raise self.error(
                f"cannot put a '{self.value.type}' at a position of {len(self.static_position)} "
                f"indices in a '{self.dest.type}'"
            )


class StridedSlice(VectorOp):
    offsets = Attr(INTEGERS)
    strides = Attr(INTEGERS)

    def verify_window(self, whole: VectorType, part: Sequence[Axis]) -> None:
        """Checks that `part`, at the offsets, lies within the leading axes of `whole`."""
        if any(stride != 1 for stride in self.strides):
            raise self.error("expected strides to be confined to [1, 2)")
        triples = zip(self.offsets, part, axes_of(whole), strict=False)
        for at, (offset, taken, axis) in enumerate(triples):
            if offset < 0 or taken.size < 1 or offset + taken.size > axis.size:
                raise self.error(
                    f"has a slice of size {taken.size} at offset {offset} of dimension {at}, "
                    f"whose size is {axis.size}"
                )


class ExtractStridedSliceOp(StridedSlice, name="vector.extract_strided_slice"):
    """A window of a vector. The axes that it does not list are taken whole."""

    source = Operand(RANKED_VECTOR)
    sizes = Attr(INTEGERS)
    result = Result(RANKED_VECTOR)

    syntax = """
        $source @mlir24 (`offsets` `=` $offsets^ `,` `sizes` `=` $sizes `,` `strides` `=` $strides)?
        attr-dict `:` type($source) `to` type($result)
    """

    def verify(self) -> None:
        source, axes = self.source.type, axes_of(self.source.type)
        if not len(self.offsets) == len(self.sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(self.sizes) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        part = [axis._replace(size=size) for axis, size in zip(axes, self.sizes, strict=False)]
        self.verify_window(source, part)
        if any(a.is_scalable and a != b for a, b in zip(axes, part, strict=False)):
            raise self.error("must take the whole of a scalable dimension")
        self.verify_result(vector_of([*part, *axes[len(part) :]], source.element))


class InsertStridedSliceOp(StridedSlice, name="vector.insert_strided_slice"):
    """A vector with a window along its trailing axes replaced."""

    value = Operand(RANKED_VECTOR)
    dest = Operand(RANKED_VECTOR)
    result = Result(like="dest")

    syntax = """
        $value `,` $dest @mlir24 (`offsets` `=` $offsets^ `,` `strides` `=` $strides)?
        attr-dict `:` type($value) `into` type($dest)
    """

    def verify(self) -> None:
        part, whole = axes_of(self.value.type), axes_of(self.dest.type)
        self.verify_element(self.value)
        if len(self.offsets) != len(whole):
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides) != len(part):
            raise self.error("expected strides of same size as source vector rank")
        if len(part) > len(whole):
            raise self.error("expected source rank to be no greater than destination rank")
        self.verify_window(self.dest.type, [Axis(1)] * (len(whole) - len(part)) + part)
        pairs = zip(part[::-1], whole[::-1], strict=False)
        if any((a.is_scalable or b.is_scalable) and a != b for a, b in pairs):
            raise self.error("must replace the whole of a scalable dimension")


class ScalableSlice(VectorOp):
    pos = Attr(kinds.INT64)

    def verify_part(self, part: Value[VectorType], whole: Value) -> None:
        self.verify_element(part, whole)
        if self.pos < 0 or self.pos % axes_of(part.type)[0].size:
            raise self.error(f"needs a position that is a multiple of the length of '{part.type}'")


class ScalableExtractOp(ScalableSlice, name="vector.scalable.extract"):
    """A run of elements of a scalable vector. If it is scalable too, its position scales."""

    source = Operand(_SCALABLE_FLAT)
    result = Result(FLAT_VECTOR)

    syntax = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)"

    def verify(self) -> None:
        self.verify_part(self.result, self.source)


class ScalableInsertOp(ScalableSlice, name="vector.scalable.insert"):
    """A scalable vector with a run of elements replaced."""

    value = Operand(FLAT_VECTOR)
    dest = Operand(_SCALABLE_FLAT)
    result = Result(like="dest")

    syntax = "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        self.verify_part(self.value, self.dest)


def _element_count(type_: Type) -> int:
    return prod(axis.size for axis in axes_of(type_))


class FromElementsOp(VectorOp, name="vector.from_elements"):
    """The vector of these scalars, in row-major order."""

    elements = Operands(like="result", via=element_type)
    result = Result(FIXED_VECTOR)

    syntax = "$elements attr-dict `:` type($result)"

    def verify(self) -> None:
        if len(self.elements) != (count := _element_count(self.result.type)):
            raise self.error(f"expected {count} elements, but got {len(self.elements)}")


# The text of a vector's type is short, but each of its elements becomes a value.
_MOST_RESULTS = 1 << 20


class ElementResults(Directive):
    """The type of a vector, which gives the op one result for each element."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        source = parser.type()
        if (count := _element_count(source)) > _MOST_RESULTS:
            raise draft.error(f"may have at most {_MOST_RESULTS} results")
        draft.types.update(source=[source], results=[element_type(source)] * count)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.source.type))


class ToElementsOp(VectorOp, name="vector.to_elements"):
    """Each element of a vector, in row-major order."""

    source = Operand(VectorType)
    elements = Results(like="source", via=element_type)

    syntax = "$source attr-dict `:` custom<ElementResults>()"
    known_in = SINCE_MLIR22
    promises = {CONVERT}

    def verify(self) -> None:
        if len(self.elements) != (count := _element_count(self.source.type)):
            raise self.error(f"expected {count} results, but got {len(self.elements)}")
