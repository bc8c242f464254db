"""The memref ops that show a buffer's layout, or view its memory under a new one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.memref.allocations import RANK_ONE
from dimopt.dialects.memref.layouts import (
    transposed_type,
    verify_identity_layout,
    verify_same_element,
    verify_same_space,
)
from dimopt.dialects.memref.views import STRIDED
from dimopt.dialects.tensor.sized import CastLike, listed_size, verify_size_count
from dimopt.dialects.tensor.slices import SliceOp, shape_of_static, verify_mixed_list
from dimopt.ir import (
    ANY_MEMREF,
    BOUNDS,
    EXECUTE,
    FACTS,
    FOLD,
    I8,
    INDEX,
    PATTERNS,
    PURE,
    SPECULATED,
    Attr,
    Axis,
    Effect,
    MemRefType,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    Results,
    ShapedResults,
    Value,
    shapes_compatible,
)
from dimopt.ir.constraints import is_signless
from dimopt.ir.layouts import strided_layout
from dimopt.syntax import Directive, Draft, OpParser, Parser, Printer
from dimopt.syntax.kinds import MAP


class OfAnyMemRef(Operation):
    source = Operand(ANY_MEMREF)


class ReinterpretCastOp(OfAnyMemRef, SliceOp, ShapedResults, name="memref.reinterpret_cast"):
    """A view of the source's memory with a new offset, sizes and strides. The old ones go."""

    result = Result(STRIDED)

    syntax = (
        "$source `to` `offset` `` `:` custom<MixedList>($offsets, $static_offsets) "
        "`,` `sizes` `` `:` custom<MixedList>($sizes, $static_sizes) "
        "`,` `strides` `` `:` custom<MixedList>($strides, $static_strides) "
        "attr-dict `:` type($source) `to` type($result)"
    )
    traits = (PURE,)
    promises = {PATTERNS, FACTS, EXECUTE}
    result_name = "reinterpret_cast"

    def verify(self) -> None:
        type_ = self.result.type
        verify_same_space(self, self.source.type, type_)
        verify_same_element(self, self.source.type, type_)
        layout = strided_layout(type_)
        assert layout
        for noun, static, dynamic, wanted in (
            ("offset", self.static_offsets, self.offsets, (layout.offset,)),
            ("size", self.static_sizes, self.sizes, type_.shape),
            ("stride", self.static_strides, self.strides, layout.strides),
        ):
            verify_mixed_list(self, noun, static, dynamic, len(wanted))
            for given, fixed in zip(shape_of_static(static), wanted, strict=True):
                if not shapes_compatible((given,), (fixed,)):
                    raise self.error(
                        f"expected result type with {noun} = {given} instead of {fixed}"
                    )

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.mixed_sizes[axis]


class MetadataLike(Operation):
    source = Operand(STRIDED)
    base_buffer = Result(MemRefType)
    offset = Result(INDEX)
    sizes_and_strides = Results(INDEX)

    syntax = "$source `:` type($source) `->` type(results) attr-dict"
    traits = (PURE,)
    promises = {FACTS, BOUNDS, EXECUTE}

    @property
    def sizes(self) -> tuple[Value, ...]:
        return self.sizes_and_strides[: self.source.type.rank]

    @property
    def strides(self) -> tuple[Value, ...]:
        return self.sizes_and_strides[self.source.type.rank :]

    def static_layout(self) -> dict[Value, int]:
        """The offset and the strides that the source's type fixes."""
        layout = strided_layout(self.source.type)
        assert layout
        pairs = zip((self.offset, *self.strides), (layout.offset, *layout.strides), strict=True)
        return {value: number for value, number in pairs if number is not None}

    def verify(self) -> None:
        source = self.source.type
        if len(self.results) != (wanted := 2 + 2 * source.rank):
            raise self.error(f"expected {wanted} results, but found {len(self.results)}")
        if self.base_buffer.type is not (
            base := MemRefType((), source.element, None, source.space)
        ):
            raise self.error(f"expected the base buffer to be a '{base}'")

    def result_names(self) -> Sequence[str]:
        rest = [""] * (self.source.type.rank - 1)
        lists = ("sizes", *rest, "strides", *rest) if self.sizes else ()
        return ("base_buffer", "offset", *lists)


class ExtractStridedMetadataOp(MetadataLike, name="memref.extract_strided_metadata"):
    """The start of a buffer's memory, and its offset, sizes and strides in elements."""

    promises = {PATTERNS}


class ExtractAlignedPointerAsIndexOp(OfAnyMemRef, name="memref.extract_aligned_pointer_as_index"):
    """The address at which a buffer's memory starts, ahead of its offset."""

    result = Result(INDEX)

    syntax = "$source `:` type($source) `->` type($result) attr-dict"
    traits = (PURE,)
    promises = {EXECUTE}
    result_name = "intptr"


class ViewOp(ShapedResults, name="memref.view"):
    """A buffer of bytes, from `byte_shift` on, as contiguous elements of another type."""

    source = Operand(RANK_ONE)
    byte_shift = Operand(INDEX)
    sizes = Operands(INDEX)
    result = Result(MemRefType)

    syntax = (
        "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict "
        "`:` type($source) `to` type($result)"
    )
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}
    result_name = "view"

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.element is not I8:
            raise self.error(f"operand #0 must be 1D memref of i8 values, but got '{source}'")
        verify_identity_layout(self, "source", source)
        verify_identity_layout(self, "result", result)
        verify_same_space(self, source, result)
        verify_size_count(self, result, self.sizes)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.sizes, axis)


class BareMap(Directive):
    """`(i, j) -> (j, i)`: an affine map with no `affine_map<...>` around it."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at = parser.position
        if parser.peek() != "(":
            raise parser.error("expected '('")
        inputs = parser.raw_group()
        parser.expect("->")
        if parser.peek() != "(":
            raise parser.error("expected '('")
        opener, place = "affine_map<", parser.place
        text = f"{opener}{inputs} -> {parser.raw_group()}>"
        inner = Parser(parser.tables, text, origin=lambda: place.offset_of(at) - len(opener))
        draft.set(self.names[0], inner.attribute())

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(str(getattr(op, self.names[0])).removeprefix("affine_map<")[:-1])


class TransposeOp(ShapedResults, name="memref.transpose"):
    """A view with the axes in another order."""

    source = Operand(STRIDED)
    permutation = Attr(MAP)
    result = Result(STRIDED)

    syntax = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}
    result_name = "transpose"

    @property
    def source_axes(self) -> list[int]:
        """For each axis of the result, that of the source."""
        return [axis for axis in self.permutation.bare_dims if axis is not None]

    def verify(self) -> None:
        source, result, order = self.source.type, self.result.type, self.permutation
        if not order.is_projected_permutation or len(self.source_axes) != order.input_count:
            raise self.error("expected a permutation map")
        if order.input_count != source.rank:
            raise self.error("expected a permutation map of same rank as the input")
        wanted = transposed_type(source, self.source_axes)
        if (
            MemRefType(result.shape, result.element, strided_layout(result), result.space)
            is not wanted
        ):
            raise self.error(
                f"result type '{result}' is not equivalent to the transposed input type '{wanted}'"
            )

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.source, self.source_axes[axis]


class ReshapeOp(OfAnyMemRef, name="memref.reshape"):
    """A view of contiguous memory under the shape that another buffer holds."""

    shape = Operand(RANK_ONE)
    result = Result(ANY_MEMREF)

    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    traits = (SPECULATED,)
    promises = {FACTS, EXECUTE}
    result_name = "reshape"

    def effects(self) -> Effect:
        return Effect.READ

    def verify(self) -> None:
        source, shape, result = self.source.type, self.shape.type, self.result.type
        if not is_signless(shape.element):
            raise self.error(f"expected a shape of signless integers or indices, but got '{shape}'")
        verify_same_element(self, source, result)
        verify_identity_layout(self, "source", source)
        verify_identity_layout(self, "result", result)
        if isinstance(result, MemRefType) and shape.shape != (result.rank,):
            raise self.error("length of shape operand differs from the result's memref rank")


class MemorySpaceCastOp(OfAnyMemRef, CastLike, name="memref.memory_space_cast"):
    """The same view, in another memory space."""

    dest = Result(ANY_MEMREF)

    promises = {FOLD, PATTERNS, FACTS, EXECUTE}
    result_name = "memspacecast"

    def is_compatible(self) -> bool:
        """A memref type's last part is its space."""
        source, dest = self.source.type, self.dest.type
        return type(source) is type(dest) and source.parts[:-1] == dest.parts[:-1]
