"""The memref ops that give another view of the same memory."""

from __future__ import annotations

from dimopt.dialects.memref.layouts import (
    collapsed_type,
    expanded_type,
    subview_type,
)
from dimopt.dialects.tensor.reshapes import CollapseLike, ExpandLike
from dimopt.dialects.tensor.sized import CastLike
from dimopt.dialects.tensor.slices import SLICE, SliceOp, kept_axes_of
from dimopt.ir import (
    ANY_MEMREF,
    CONVERT,
    EXECUTE,
    FACTS,
    FOLD,
    PATTERNS,
    PURE,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    Attr,
    Axis,
    Constraint,
    Effect,
    MemRefType,
    Operand,
    Operation,
    OpFoldResult,
    OptionalResult,
    Result,
    ShapedResults,
    UnrankedMemRefType,
    Value,
    shapes_compatible,
)
from dimopt.ir.layouts import strided_layout
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import INT32

STRIDED: Constraint[MemRefType] = Constraint(
    "strided memref of any type values",
    lambda type_: isinstance(type_, MemRefType) and strided_layout(type_) is not None,
)


class CastOp(CastLike, name="memref.cast"):
    """The same view, under a type that says more or less about its shape and layout."""

    source = Operand(ANY_MEMREF)
    dest = Result(ANY_MEMREF)

    result_name = "cast"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE, CONVERT}

    def is_compatible(self) -> bool:
        return can_cast(self.source.type, self.dest.type, skips_unit_axes=True)


def can_cast(old: object, new: object, skips_unit_axes: bool = False) -> bool:
    """In every era. Only mlir24 `skips_unit_axes`, whose strides are never used."""
    kinds = (MemRefType, UnrankedMemRefType)
    assert isinstance(old, kinds) and isinstance(new, kinds)
    if old.element is not new.element or old.space is not new.space:
        return False
    if not (isinstance(old, MemRefType) and isinstance(new, MemRefType)):
        return type(old) is not type(new)
    if not shapes_compatible(old.shape, new.shape):
        return False
    if old.layout is new.layout:
        return True
    a, b = strided_layout(old), strided_layout(new)
    if a is None or b is None:
        return False
    sizes = enumerate(zip(old.shape, new.shape, strict=True))
    axes = [axis for axis, pair in sizes if not (skips_unit_axes and 1 in pair)]
    return shapes_compatible(
        (a.offset, *(a.strides[axis] for axis in axes)),
        (b.offset, *(b.strides[axis] for axis in axes)),
    )


class _OfStrided(Operation):
    source = Operand(STRIDED)


class SubViewOp(_OfStrided, SliceOp, ShapedResults, name="memref.subview"):
    """A view of a part of a memref."""

    result = Result(STRIDED)

    syntax = f"$source `` {SLICE} attr-dict `:` type($source) `to` type($result)"
    traits = (PURE,)
    promises = {CONVERT, PATTERNS, FACTS, EXECUTE}
    result_name = "subview"

    @property
    def slice_type(self) -> MemRefType:
        return self.result.type

    @property
    def unreduced_type(self) -> MemRefType:
        return subview_type(
            self.source.type, self.mixed_offsets, self.mixed_sizes, self.mixed_strides
        )

    @property
    def kept_axes(self) -> tuple[int, ...]:
        kept = self._axes_with_matching_strides()
        assert kept is not None
        return kept

    def _axes_with_matching_strides(self) -> tuple[int, ...] | None:
        """Unlike in a tensor, axes of size 1 differ: by their strides."""
        full, part = self.unreduced_type, self.result.type
        full_layout, layout = strided_layout(full), strided_layout(part)
        assert full_layout and layout
        wanted = list(zip(part.shape, layout.strides, strict=True))
        kept: list[int] = []
        for axis, size in enumerate(full.shape):
            if wanted[len(kept) : len(kept) + 1] == [(size, full_layout.strides[axis])]:
                kept.append(axis)
            elif size != 1:
                return None
        return (
            tuple(kept) if len(kept) == part.rank and layout.offset == full_layout.offset else None
        )

    def verify(self) -> None:
        whole, part = self.source.type, self.result.type
        self.verify_lists(whole.rank)
        if whole.space is not part.space:
            raise self.error(
                f"different memory spaces specified for base memref type '{whole}' "
                f"and subview memref type '{part}'"
            )
        if part.element is not whole.element:
            raise self.error(f"expected result element type to be '{whole.element}'")
        if self._axes_with_matching_strides() is None:
            fault = "sizes" if kept_axes_of(self.unreduced_shape, part.shape) is None else "layout"
            raise self.error(
                f"expected result type to be '{self.unreduced_type}' or a rank-reduced version. "
                f"(mismatch of result {fault}), but got '{part}'"
            )
        self.verify_in_bounds(whole.shape)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.slice_size(axis)


class _Reshaping(Operation):
    src = Operand(STRIDED)
    result = Result(STRIDED)


class ExpandShapeOp(_Reshaping, ExpandLike, name="memref.expand_shape"):
    """A view with each axis split into a group of axes."""

    result_name = "expand_shape"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        super().verify()
        result = self.result.type
        wanted = expanded_type(self.src.type, result.shape, self.reassociation)
        if result is not wanted:
            raise self.error(f"expected expanded type to be '{wanted}' but found '{result}'")
        for axis, size in enumerate(result.shape):
            if size not in (None, self.static_output_shape[axis]):
                raise self.error(f"invalid output shape provided at pos {axis}")


class CollapseShapeOp(_Reshaping, CollapseLike, name="memref.collapse_shape"):
    """A view with each group of axes merged into one."""

    result_name = "collapse_shape"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        super().verify()
        wanted, result = collapsed_type(self.src.type, self.reassociation), self.result.type
        if wanted is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        if result is not wanted:
            raise self.error(f"expected collapsed type to be '{wanted}' but found '{result}'")


class TypeWithResultIfNamed(Directive):
    """The operand's type. The op has a result of that type if it names one, as since mlir22."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        operand, result = self.names
        is_named = parser.words[draft.parts[operand][0] - 2] == "="
        draft.saw(SINCE_MLIR22 if is_named else UNTIL_MLIR19)
        draft.types[operand] = [parser.type()]
        draft.types[result] = draft.types[operand] if is_named else []

    def write(self, printer: Printer, op: Operation) -> None:
        printer.write(printer.types_of(op.operands))


class AssumeAlignmentOp(ShapedResults, name="memref.assume_alignment"):
    """Promises that a buffer's address is a multiple of `alignment`."""

    memref = Operand(MemRefType)
    alignment = Attr(INT32)
    result = OptionalResult(MemRefType)

    syntax = "$memref `,` $alignment attr-dict `:` custom<TypeWithResultIfNamed>($memref, $result)"
    result_name = "assume_align"
    promises = {CONVERT, FOLD, FACTS, EXECUTE}

    def adopt_generic(self) -> None:
        self.eras = SINCE_MLIR22 if self.results else UNTIL_MLIR19

    def effects(self) -> Effect:
        """With no result to carry the promise, the op itself must stay."""
        return Effect.NONE if self.results else Effect.WRITE

    def verify(self) -> None:
        if self.alignment <= 0 or self.alignment.bit_count() != 1:
            raise self.error("alignment must be power of 2")
        if self.result and self.result.type is not self.memref.type:
            raise self.error("requires the same type for all operands and results")

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.memref, axis
