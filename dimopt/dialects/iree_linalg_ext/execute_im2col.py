"""`im2col` at run time: one gather, whose coordinates are worked out for all positions at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dimopt.dialects.iree_linalg_ext.im2col import Im2colOp
from dimopt.dialects.linalg.execute import deliver
from dimopt.interp import Array, Frame, Tensor, Trap
from dimopt.interp.shapes import in_bounds
from dimopt.interp.tensors import choose


def _delinearized(position: Any, sizes: Sequence[int]) -> list[Array]:
    """The first coordinate takes all that is left, so a position past the end stays past it."""
    if min(sizes[1:], default=1) <= 0:
        raise Trap(f"splits an axis by the sizes {[*sizes]}")
    inner = []
    for size in reversed(sizes[1:]):
        position, coordinate = np.divmod(position, size)
        inner.append(coordinate)
    return [position, *reversed(inner)] if sizes else []


def _strided_coordinates(
    op: Im2colOp, frame: Frame, counters: Sequence[Array], shape: Sequence[int]
) -> list[Array]:
    """Until mlir22, the sizes of the coordinates follow from the shape of the input."""
    kernel = dict(zip(op.m_pos, frame.integers(op.mixed("kernel_size")), strict=True))
    if min(op.strides, default=1) <= 0:
        raise Trap(f"is given the strides {[*op.strides]}")
    window_counts = [
        (shape[axis] - 1 - (kernel[axis] - 1) * dilation) // stride + 1
        for axis, stride, dilation in zip(op.m_pos, op.strides, op.dilations, strict=True)
    ]
    window = [kernel.get(axis, shape[axis]) for axis in op.window_axes]
    rest = iter(counters)
    coordinates = [next(rest) for _ in op.batch_pos]
    for axes, sizes in (("m", window_counts), ("k", window)):
        offsets, strides = (frame.integers(op.mixed(f"{axes}_{n}")) for n in ("offset", "strides"))
        position = sum((at + next(rest)) * by for at, by in zip(offsets, strides, strict=True))
        coordinates += _delinearized(position, sizes)
    return coordinates


def _coordinates(
    op: Im2colOp, frame: Frame, counters: Sequence[Array], shape: Sequence[int]
) -> list[Array]:
    """Those of the batch, then of the window, then of the place in it."""
    if op.size_groups is None:
        return _strided_coordinates(op, frame, counters, shape)
    axes = zip(counters, frame.integers(op.mixed("offsets")), op.size_groups, strict=True)
    return [
        coordinate
        for counter, offset, sizes in axes
        for coordinate in _delinearized(counter + offset, frame.integers(sizes))
    ]


def im2col(op: Im2colOp, frame: Frame) -> list[Tensor]:
    source, shape = frame.tensor(op.input), frame.shaped(op.output).shape
    frame.budget.admit(shape, np.dtype(np.intp))
    if not all(shape):
        return deliver(op, frame, [frame.tensor(op.output)])
    counters = np.indices(shape, sparse=True)
    in_order = [counters[at] for at in np.argsort(op.output_order)]
    coordinates = _coordinates(op, frame, in_order, source.shape)

    strides, dilations = (dict(zip(op.m_pos, by, strict=True)) for by in (op.strides, op.dilations))
    terms = [
        *((axis, strides.get(axis, 1)) for axis in (*op.batch_pos, *op.m_pos)),
        *((axis, dilations.get(axis, 1)) for axis in op.window_axes),
    ]
    lows = frame.integers(op.mixed("input_pad_low")) or [0] * len(source.shape)
    index = [np.asarray(-low) for low in lows]
    for (axis, factor), coordinate in zip(terms, coordinates, strict=True):
        index[axis] = index[axis] + coordinate * factor

    if op.pad_value is None:
        places = enumerate(zip(index, source.shape, strict=True))
        checked = [in_bounds(frame, at, axis, size, "a window") for axis, (at, size) in places]
        return deliver(op, frame, [source.read(tuple(checked)).broadcast(shape)])
    return deliver(op, frame, [_padded(op, frame, source, index, counters).broadcast(shape)])


def _padded(
    op: Im2colOp, frame: Frame, source: Tensor, index: Sequence[Array], counters: Sequence[Array]
) -> Tensor:
    assert op.pad_value
    padding = frame.tensor(op.pad_value)
    if not source.data.size:
        return padding
    is_real: Any = True
    for at, size in zip(index, source.shape, strict=True):
        is_real = is_real & (at >= 0) & (at < size)
    lows, highs = (frame.integers(op.mixed(f"output_pad_{end}")) for end in ("low", "high"))
    for counter, low, high in zip(counters, lows, highs, strict=False):
        is_real = is_real & (counter >= low) & (counter < counter.size - high)
    clamped = (np.clip(at, 0, size - 1) for at, size in zip(index, source.shape, strict=True))
    return choose(Tensor(is_real), source.read(tuple(clamped)), padding)
