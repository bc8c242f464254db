"""Views of a buffer. Each knows its offset and strides, which a program can ask for."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from operator import mul

import numpy as np

from dimopt.dialects.memref import ops
from dimopt.dialects.memref.strided import MetadataLike
from dimopt.dialects.tensor.execute import window_of
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor, Trap, dtype_of
from dimopt.interp.buffers import Layout
from dimopt.interp.dtypes import as_indices
from dimopt.interp.encoding import is_native
from dimopt.interp.layouts import layout_of, packed_strides, require_layout, view_of
from dimopt.interp.shapes import collapsed_shape, expanded_shape, shape_from
from dimopt.interp.tensors import format_shape, index_scalar
from dimopt.ir import EXECUTE, I1, Operation

_ADDRESS_SPACING = 1 << 40


@EXECUTE.model(ops.CastOp, ops.MemorySpaceCastOp, ops.AssumeAlignmentOp)
def same_buffer(op: Operation, frame: Frame) -> list[Buffer]:
    buffer = frame.buffer(op.operands[0])
    for result in op.results:
        require_layout(buffer, result.type)
    return [buffer] * len(op.results)


@EXECUTE.model(ops.SubViewOp)
def subview(op: ops.SubViewOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.source)
    window, (memory, offset, strides) = window_of(op, frame, source), layout_of(source)
    view = window.view(source)
    offset += sum(map(mul, window.offsets, strides))
    view.layout = Layout(memory, offset, tuple([by * strides[at] for at, by in window.kept_steps]))
    return view


def _admit_view(frame: Frame, shape: Sequence[int], source: Buffer) -> None:
    """A view takes no memory, but one that is empty or repeats its elements can be of any size."""
    is_bounded = 0 < prod(shape) <= source.data.size
    frame.budget.admit([min(size, 1) for size in shape] if is_bounded else shape, source.dtype)


def _reshaped(source: Buffer, shape: Sequence[int], strides: Sequence[int]) -> Buffer:
    view = source.rearranged(lambda array: array.reshape(shape))
    if source.data.size and not np.may_share_memory(view.data, source.data):
        raise Trap(f"cannot view memory that is not contiguous as {format_shape(shape)}")
    view.layout = layout_of(source)._replace(strides=tuple(strides))
    return view


@EXECUTE.model(ops.ExpandShapeOp)
def expand_shape(op: ops.ExpandShapeOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.src)
    shape = expanded_shape(frame, op.src, op.reassociation, op.mixed_output_shape)
    strides = [
        stride * inner
        for group, stride in zip(op.reassociation, layout_of(source).strides, strict=True)
        for inner in packed_strides([shape[axis] for axis in group])
    ]
    return _reshaped(source, shape, strides or [1] * len(shape))


@EXECUTE.model(ops.CollapseShapeOp)
def collapse_shape(op: ops.CollapseShapeOp, frame: Frame) -> Buffer:
    """A group has the stride of its innermost axis that is longer than 1."""
    source = frame.buffer(op.src)
    old, shape = layout_of(source).strides, source.shape
    strides = [
        old[max((axis for axis in group if shape[axis] != 1), default=group[-1])]
        for group in op.reassociation
    ]
    return _reshaped(source, collapsed_shape(shape, op.reassociation), strides)


@EXECUTE.model(ops.ReshapeOp)
def reshape(op: ops.ReshapeOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.source)
    shape = as_indices(frame.defined(frame.tensor(op.shape), "a size")).tolist()
    if prod(shape) != source.data.size or min(shape, default=0) < 0:
        raise Trap(f"cannot reshape {format_shape(source.shape)} into {format_shape(shape)}")
    _admit_view(frame, shape, source)
    return _reshaped(source, shape, packed_strides(shape))


@EXECUTE.model(ops.TransposeOp)
def transpose(op: ops.TransposeOp, frame: Frame) -> Buffer:
    source, axes = frame.buffer(op.source), op.source_axes
    memory, offset, strides = layout_of(source)
    layout = Layout(memory, offset, tuple(strides[axis] for axis in axes))
    return view_of(layout, [source.shape[axis] for axis in axes])


@EXECUTE.model(ops.ReinterpretCastOp)
def reinterpret_cast(op: ops.ReinterpretCastOp, frame: Frame) -> Buffer:
    memory = layout_of(frame.buffer(op.source)).memory
    (offset,), shape = frame.integers(op.mixed_offsets), frame.integers(op.mixed_sizes)
    strides = tuple(frame.integers(op.mixed_strides))
    _admit_view(frame, shape, memory)
    view = view_of(Layout(memory, offset, strides), shape)
    require_layout(view, op.result.type)
    return view


@EXECUTE.model(MetadataLike)
def metadata(op: MetadataLike, frame: Frame) -> list[Buffer | Tensor]:
    source = frame.buffer(op.source)
    memory, offset, strides = layout_of(source)
    if memory.data.size:
        base = view_of(Layout(memory, 0, ()), ())
    else:  # There is no first element, but views of no elements can still be made from it.
        base = Buffer(np.zeros((), memory.dtype), np.ones((), bool), memory.allocation)
        base.layout = Layout(memory, 0, ())
    actual = zip(op.results[1:], (offset, *source.shape, *strides), strict=True)
    static = op.static_layout()
    return [base, *(index_scalar(static.get(value, number)) for value, number in actual)]


@EXECUTE.model(ops.ExtractAlignedPointerAsIndexOp)
def address(op: ops.ExtractAlignedPointerAsIndexOp, frame: Frame) -> Tensor:
    """Made up, so that runs repeat: it tells allocations apart, and has any alignment."""
    addresses = frame.machine.addresses
    allocation = frame.buffer(op.source).allocation
    return index_scalar(addresses.setdefault(allocation, (len(addresses) + 1) * _ADDRESS_SPACING))


@EXECUTE.model(ops.ViewOp)
def view(op: ops.ViewOp, frame: Frame) -> Buffer:
    source, element = frame.buffer(op.source), op.result.type.element
    dtype = dtype_of(element)
    if not (element is I1 or is_native(element)) or dtype.itemsize > 8:
        raise CannotRunError(f"cannot be run: dimopt cannot view bytes as '{element}'")
    start, shape = frame.integer(op.byte_shift), shape_from(frame, op.result.type.shape, op.sizes)
    if not 0 <= start <= source.data.size:
        raise Trap(f"is out of bounds: it skips {start} of {source.data.size} bytes")
    _admit_view(frame, shape, source)
    rest = slice(start, start + (source.data.size - start) // dtype.itemsize * dtype.itemsize)
    flags = source.flags[rest].view(f"u{dtype.itemsize}")
    memory = Buffer(source.data[rest].view(dtype), flags, source.allocation)
    return view_of(Layout(memory, 0, packed_strides(shape)), shape)
