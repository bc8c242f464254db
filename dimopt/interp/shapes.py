"""Sizes, positions, slices and reshapes of tensors and buffers, each checked before it is used."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array
from dimopt.interp.errors import Divergence, OutOfBounds, Size, SizeMismatch, Trap
from dimopt.interp.frame import Frame
from dimopt.interp.tensors import Index, Input, Tensor, format_shape, index_scalar
from dimopt.ir import OpFoldResult, Shape, Value, join_mixed


def shape_from(frame: Frame, shape: Shape, dynamic_sizes: Sequence[Value]) -> tuple[int, ...]:
    return tuple(frame.integers(join_mixed(shape, dynamic_sizes)))


def axis_size(source: Tensor | Buffer, axis: int) -> Tensor:
    if not 0 <= axis < len(source.shape):
        raise Trap(f"asks for axis {axis} of a value of rank {len(source.shape)}")
    size = index_scalar(source.shape[axis])
    return Input(size, source.origin._replace(axis=axis)) if source.origin else size


def require_shape(frame: Frame, value: Value, sizes: Sequence[OpFoldResult], what: str) -> None:
    """Traps unless `value`, which the message calls `what`, has these sizes."""
    shape, wanted = frame.shaped(value).shape, tuple(frame.integers(sizes))
    if shape == wanted:
        return
    message = f"needs {what} to be {format_shape(wanted)}, but it is {format_shape(shape)}"
    if len(shape) != len(wanted):
        raise Trap(message)
    axis = next(axis for axis, size in enumerate(shape) if size != wanted[axis])
    raise SizeMismatch(message, frame.size(value, axis), frame.size(sizes[axis]))


def require_dynamic_sizes(frame: Frame, value: Value, shape: Shape, sizes: Sequence[Value]) -> None:
    """Traps unless the sizes that an op states for the `?`s of `shape` are those of `value`."""
    require_shape(frame, value, join_mixed(shape, sizes), "the value whose sizes it states")


def require_same_size(frame: Frame, a: Value, a_axis: int, b: Value, b_axis: int) -> None:
    if frame[a].shape[a_axis] != frame[b].shape[b_axis]:
        first, second = frame.size(a, a_axis), frame.size(b, b_axis)
        raise SizeMismatch(
            f"has operands whose sizes disagree: axis {a_axis} of {format_shape(frame[a].shape)} "
            f"is {first.actual}, but axis {b_axis} of {format_shape(frame[b].shape)} "
            f"is {second.actual}",
            second,
            first,
        )


def require_same_shape(frame: Frame, a: Value, b: Value) -> None:
    first, second = frame[a].shape, frame[b].shape
    if len(first) != len(second):
        raise Trap(
            f"has operands of different ranks: {format_shape(first)}, {format_shape(second)}"
        )
    for axis in range(len(first)):
        require_same_size(frame, a, axis, b, axis)


def in_bounds(frame: Frame, positions: Array, axis: int, size: int, access: str) -> Any:
    """The positions, fit to index with. Those of lanes that are not reached become zero."""
    if not positions.ndim and 0 <= (position := positions.item()) < size:
        return position
    outside = (positions < 0) | (positions >= size)
    if not outside.any():
        return positions.astype(np.intp, copy=False)
    if found := frame.offender(outside, positions):
        raise OutOfBounds(access, axis, found[0], size)
    if not size:
        raise Divergence
    return np.where(outside, 0, positions).astype(np.intp)


def element_index(frame: Frame, shape: Sequence[int], positions: Sequence[Tensor]) -> Index:
    """The axes of `shape` beyond `positions` are those of a vector element."""
    return tuple(
        in_bounds(frame, frame.defined(position, "an index"), axis, size, "the access")
        for axis, (position, size) in enumerate(zip(positions, shape, strict=False))
    )


class Window:
    """A strided slice of something of a given shape. The part has only its `kept_axes`."""

    def __init__(
        self,
        frame: Frame,
        shape: Sequence[int],
        offsets: Sequence[OpFoldResult],
        sizes: Sequence[OpFoldResult],
        strides: Sequence[OpFoldResult],
        kept_axes: Sequence[int],
    ) -> None:
        self._frame = frame
        self._sizes = tuple(frame.integers(sizes))
        self._kept_sizes = [sizes[axis] for axis in kept_axes]
        self._part_shape = tuple([self._sizes[axis] for axis in kept_axes])
        if self._sizes.count(1) - self._part_shape.count(1) != len(sizes) - len(kept_axes):
            raise Trap(f"has a type with too few axes for a slice of {format_shape(self._sizes)}")
        self.offsets, steps = frame.integers(offsets), frame.integers(strides)
        self.kept_steps = [(axis, steps[axis]) for axis in kept_axes]
        self.index = tuple(map(_slice, range(len(sizes)), shape, self.offsets, self._sizes, steps))

    def read(self, source: Tensor | Buffer) -> Tensor:
        part = source.read(self.index)
        if part.shape != self._sizes:  # A stride of 0 repeats an element.
            self._frame.budget.admit(self._sizes, part.dtype)
            part = part.broadcast(self._sizes)
        return part if part.shape == self._part_shape else part.reshape(self._part_shape)

    def view(self, source: Buffer) -> Buffer:
        self._require_distinct()
        index: Index = (*self.index, ...)
        return source.rearranged(lambda array: array[index].reshape(self._part_shape))

    def fitted(self, part: Value) -> Tensor:
        """The contents of `part`, ready to be written at `index`."""
        self._require_distinct()
        require_shape(self._frame, part, self._kept_sizes, "the inserted value")
        return self._frame.tensor(part).reshape(self._sizes)

    def _require_distinct(self) -> None:
        if any(size > 1 and not at.step for size, at in zip(self._sizes, self.index, strict=True)):
            raise Trap("puts several elements in one place, with a stride of 0")


def _slice(axis: int, extent: int, offset: int, size: int, stride: int) -> slice:
    if stride == 1 and 0 <= offset < offset + size <= extent:
        return slice(offset, offset + size, 1)
    if size < 0:
        raise Trap(f"is given the negative size {size} for axis {axis}")
    if size == 0:
        return slice(0, 0)
    last = offset + (size - 1) * stride
    for position in (offset, last):
        if not 0 <= position < extent:
            access = f"the slice at offset {offset} with size {size} and stride {stride}"
            raise OutOfBounds(access, axis, position, extent)
    if stride == 0:
        return slice(offset, offset + 1)
    stop = last + (1 if stride > 0 else -1)
    return slice(offset, stop if stop >= 0 else None, stride)


def collapsed_shape(shape: Sequence[int], groups: Sequence[Sequence[int]]) -> list[int]:
    if not groups and prod(shape) != 1:
        raise Trap(f"cannot make a scalar of {format_shape(shape)} elements")
    return [prod(shape[axis] for axis in group) for group in groups]


def expanded_shape(
    frame: Frame, source: Value, groups: Sequence[Sequence[int]], sizes: Sequence[OpFoldResult]
) -> list[int]:
    shape = frame.integers(sizes)
    if not groups:
        collapsed_shape(shape, groups)
    for axis, group in enumerate(groups):
        factors, found = [shape[each] for each in group], frame[source].shape[axis]
        if prod(factors) != found or min(factors) < 0:
            raise SizeMismatch(
                f"cannot expand axis {axis}, whose size is {found}, into {format_shape(factors)}",
                frame.size(source, axis),
                Size(prod(factors)),
            )
    return shape


def reshaped(frame: Frame, source: Tensor, shape: Sequence[int]) -> Tensor:
    if prod(shape) != prod(source.shape) or min(shape, default=0) < 0:
        raise SizeMismatch(
            f"cannot reshape {format_shape(source.shape)} into {format_shape(shape)}",
            Size(prod(source.shape)),
            Size(prod(shape)),
        )
    if not prod(shape):
        frame.budget.admit(shape, source.dtype)
    return source if source.shape == tuple(shape) else source.reshape(shape)
