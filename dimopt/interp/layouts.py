"""Memrefs as the hardware sees them: flat memory, an offset and strides."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.interp.buffers import Buffer, Layout
from dimopt.interp.dtypes import Array, strided
from dimopt.interp.errors import Trap
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Tensor, format_shape
from dimopt.ir import MemRefType, Type
from dimopt.ir.layouts import strided_layout


def packed_strides(shape: Sequence[int], fixed: Sequence[int | None] = ()) -> tuple[int, ...]:
    """Row-major strides with no gaps, but for those that are `fixed`."""
    strides, span = [], 1
    for size, stride in zip(shape[::-1], fixed[::-1] or [None] * len(shape), strict=True):
        strides.append(span if stride is None else stride)
        span = max(span * bool(size), abs(strides[-1]) * size)
    return tuple(strides[::-1])


def reach(shape: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """How far a view that is not empty extends before and after its first element."""
    lasts = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    return sum(min(last, 0) for last in lasts), sum(max(last, 0) for last in lasts)


def layout_of(buffer: Buffer) -> Layout:
    if buffer.layout is None:
        flat = buffer.rearranged(lambda array: array.reshape(-1))
        buffer.layout = Layout(flat, 0, packed_strides(buffer.shape))
    return buffer.layout


def view_of(layout: Layout, shape: Sequence[int]) -> Buffer:
    """The memref with this layout, which must lie inside its memory."""
    memory, offset, strides = layout
    if min(shape, default=0) < 0:
        raise Trap(f"is given a negative size: {format_shape(shape)}")
    if all(shape):
        for position in (offset + distance for distance in reach(shape, strides)):
            if not 0 <= position < memory.data.size:
                raise Trap(
                    f"is out of bounds: a view of {format_shape(shape)} at offset {offset} with "
                    f"strides {[*strides]} reaches element {position} of {memory.data.size}"
                )

    def view(flat: Array) -> Array:
        if not all(shape):
            return flat[:0].reshape(shape)
        steps = [by * flat.itemsize * (size > 1) for size, by in zip(shape, strides, strict=True)]
        return strided(flat[offset:], shape, steps)

    buffer = memory.rearranged(view)
    buffer.layout = layout
    return buffer


def laid_out(contents: Tensor, type_: Type, budget: Budget) -> Buffer:
    """A new buffer with the layout that `type_` asks for. What it leaves open is packed tight."""
    wanted = strided_layout(type_) if isinstance(type_, MemRefType) and type_.layout else None
    if wanted is None:
        return Buffer.holding(contents, budget)
    shape = contents.shape
    strides = packed_strides(shape, wanted.strides)
    before, after = reach(shape, strides) if all(shape) else (0, -1)
    offset = -before if wanted.offset is None else wanted.offset
    length = [max(offset + after + 1, 0)]
    budget.admit(length, contents.dtype)
    memory = Buffer.holding(Tensor.poison(length, contents.dtype), budget)
    buffer = view_of(Layout(memory, offset, strides), shape)
    buffer.write((), contents)
    return buffer


def require_layout(buffer: Buffer, type_: Type) -> None:
    """Traps if the buffer's elements are not where `type_` says that they are."""
    if not isinstance(type_, MemRefType) or type_.rank != len(buffer.shape):
        return
    wanted, (_, offset, strides) = strided_layout(type_), layout_of(buffer)
    if wanted is None or not buffer.data.size:
        return
    fixed = wanted.strides if type_.layout else packed_strides(buffer.shape)
    axes = zip(buffer.shape, strides, fixed, strict=True)
    if wanted.offset not in (None, offset) or any(
        size > 1 and stated not in (None, stride) for size, stride, stated in axes
    ):
        raise Trap(f"gives a view with offset {offset} and strides {[*strides]} the type '{type_}'")
