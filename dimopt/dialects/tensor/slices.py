"""What the ops that pick a part by offsets, sizes and strides have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir import (
    DYNAMIC,
    INDEX,
    SINCE_MLIR22,
    Attr,
    Operands,
    Operation,
    OpFoldResult,
    Shape,
    ShapedType,
    Value,
    join_mixed,
    split_mixed,
    style_of,
)
from dimopt.syntax.kinds import INT64_ARRAY

SLICE = (
    "custom<MixedList>($offsets, $static_offsets) custom<MixedList>($sizes, $static_sizes) "
    "custom<MixedList>($strides, $static_strides)"
)
"""The format of `[0, %i] [4, %n] [1, 1]`."""


class SliceOp(Operation):
    """An op on a slice of a whole. The slice's type may leave out axes of size 1.

    Operands that come ahead of the offsets are declared in a base that is listed before this one.
    """

    offsets = Operands(INDEX)
    sizes = Operands(INDEX)
    strides = Operands(INDEX)
    static_offsets = Attr(INT64_ARRAY)
    static_sizes = Attr(INT64_ARRAY)
    static_strides = Attr(INT64_ARRAY)

    has_only_type_rules = True

    @property
    def slice_type(self) -> ShapedType:
        """The type of the part that is read or written."""
        raise NotImplementedError

    @property
    def mixed_offsets(self) -> list[OpFoldResult]:
        return join_mixed(self.static_offsets, self.offsets)

    @property
    def mixed_sizes(self) -> list[OpFoldResult]:
        return join_mixed(self.static_sizes, self.sizes)

    @property
    def mixed_strides(self) -> list[OpFoldResult]:
        return join_mixed(self.static_strides, self.strides)

    @property
    def unreduced_shape(self) -> Shape:
        """The slice's shape with all the axes of the whole."""
        return shape_of_static(self.static_sizes)

    @property
    def kept_axes(self) -> tuple[int, ...]:
        """For each axis of the slice's type, that axis of the whole."""
        kept = kept_axes_of(self.unreduced_shape, self.slice_type.shape)
        assert kept is not None
        return kept

    def slice_size(self, axis: int) -> OpFoldResult:
        """The size of an axis of the slice's type."""
        return self.mixed_sizes[self.kept_axes[axis]]

    def verify_slice_of(self, whole: ShapedType) -> None:
        self.verify_lists(whole.rank)
        self.verify_slice_type(whole)
        self.verify_in_bounds(whole.shape)

    def verify_lists(self, rank: int) -> None:
        """Each list has an entry for each axis of the whole, and an operand for each `?`."""
        verify_mixed_list(self, "offset", self.static_offsets, self.offsets, rank)
        verify_mixed_list(self, "size", self.static_sizes, self.sizes, rank)
        verify_mixed_list(self, "stride", self.static_strides, self.strides, rank)
        for noun, entries in (("offsets", self.static_offsets), ("sizes", self.static_sizes)):
            for entry in entries:
                if DYNAMIC < entry < 0:
                    raise self.error(f"expected {noun} to be non-negative, but got {entry}")

    def verify_slice_type(self, whole: ShapedType) -> None:
        """The slice's type has the sizes that are listed, and the elements of the whole."""
        part, shape = self.slice_type, self.unreduced_shape
        if part.rank > whole.rank:
            raise self.error("expected rank to be smaller or equal to the other rank.")
        if kept_axes_of(shape, part.shape) is None:
            raise self.error(
                f"expected type to be '{whole.with_shape(shape)}' or a rank-reduced version. "
                "(size mismatch)"
            )
        if part.element is not whole.element:
            raise self.error(f"expected element type to be '{whole.element}'")

    def verify_in_bounds(self, whole: Shape) -> None:
        """mlir19 does not check this: an empty slice, or a file that is that old, is let off."""
        if 0 in self.static_sizes:
            return
        problem = overrun(whole, self.mixed_offsets, self.mixed_sizes, self.mixed_strides)
        if problem and style_of(self).eras & SINCE_MLIR22:
            raise self.error(problem)


def slice_fields(
    offsets: Sequence[OpFoldResult], sizes: Sequence[OpFoldResult], strides: Sequence[OpFoldResult]
) -> dict[str, Any]:
    """The six fields of a `SliceOp`, to pass to `create` or `update`."""
    fields: dict[str, Any] = {}
    for name, entries in (("offsets", offsets), ("sizes", sizes), ("strides", strides)):
        fields[f"static_{name}"], fields[name] = split_mixed(entries)
    return fields


def shape_of_static(entries: Sequence[int]) -> Shape:
    return tuple([None if entry == DYNAMIC else entry for entry in entries])


def kept_axes_of(unreduced: Shape, reduced: Shape) -> tuple[int, ...] | None:
    """The axes that remain when leaving out ones gives `reduced`; None if it cannot.

    Where it could be any of several, the first are kept.
    """
    kept: list[int] = []
    for axis, size in enumerate(unreduced):
        if len(kept) < len(reduced) and reduced[len(kept)] == size:
            kept.append(axis)
        elif size != 1:
            return None
    return tuple(kept) if len(kept) == len(reduced) else None


def overrun(
    whole: Shape,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
) -> str | None:
    """How the static entries leave the whole, if MLIR would refuse them for it."""
    for axis, entries in enumerate(zip(whole, offsets, sizes, strides, strict=True)):
        extent, offset, size, stride = entries
        if extent is None or not isinstance(offset, int):
            continue
        if offset >= extent:
            return f"offset {axis} is out-of-bounds: {offset} >= {extent}"
        if isinstance(size, int) and isinstance(stride, int):
            last = offset + (size - 1) * stride
            if last >= extent:
                return f"slice along dimension {axis} runs out-of-bounds: {last} >= {extent}"
    return None


def verify_mixed_list(
    op: Operation, noun: str, static: Sequence[int], dynamic: Sequence[Value], length: int
) -> None:
    if len(static) != length:
        raise op.error(f"expected {length} {noun} values, got {len(static)}")
    if (wanted := static.count(DYNAMIC)) != len(dynamic):
        raise op.error(f"expected {wanted} dynamic {noun} values")
