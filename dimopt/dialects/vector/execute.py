"""What the vector ops that move elements compute. A vector is one array, like a tensor.

Reductions are in `execute_reductions`, and memory accesses in `execute_memory`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

import dimopt.dialects.vector.execute_memory
import dimopt.dialects.vector.execute_reductions  # noqa: F401 (both register their models)
from dimopt.dialects.vector import elements, masks, ops, reshapes, retired
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor
from dimopt.interp.dtypes import dtype_of, unsigned, wrap
from dimopt.interp.encoding import reinterpret
from dimopt.interp.plans import holds_vectors, lanewise
from dimopt.interp.shapes import require_same_shape
from dimopt.interp.tensors import Index, choose, index_scalar, join
from dimopt.interp.transcript import number_format
from dimopt.ir import (
    EXECUTE,
    IntegralType,
    Operation,
    OpFoldResult,
    Value,
    VectorType,
    element_type,
)

_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _result_shape(op: Operation, frame: Frame) -> tuple[int, ...]:
    type_ = op.results[0].type
    shape = frame.machine.vector_shape(type_)
    frame.budget.admit(shape, dtype_of(element_type(type_)))
    return shape


def _poison(op: Operation, frame: Frame) -> Tensor:
    return Tensor.poison(_result_shape(op, frame), dtype_of(element_type(op.results[0].type)))


def _with_part(frame: Frame, dest: Value, index: Index, part: Value) -> Tensor:
    copy = Buffer.holding(frame[dest], frame.budget)
    copy.write(index, frame[part])
    return copy.peek()


@EXECUTE.model(ops.VectorScaleOp)
@lanewise
def vscale(op: ops.VectorScaleOp, frame: Frame) -> Tensor:
    return index_scalar(frame.machine.vscale)


@EXECUTE.model(ops.StepOp)
def step(op: ops.StepOp, frame: Frame) -> Tensor:
    element = op.result.type.element
    assert isinstance(element, IntegralType)
    return Tensor(wrap(np.arange(*_result_shape(op, frame)), element))


@EXECUTE.model(reshapes.BroadcastOp, retired.SplatOp)
def broadcast(op: Operation, frame: Frame) -> Tensor:
    source, shape = frame.tensor(op.operands[0]), _result_shape(op, frame)
    if any(old not in (1, new) for old, new in zip(source.shape[::-1], shape[::-1], strict=False)):
        raise CannotRunError("cannot be run: it stretches an axis of [1] that has several elements")
    return source.broadcast(shape)


@EXECUTE.model(reshapes.ShapeCastOp)
def shape_cast(op: reshapes.ShapeCastOp, frame: Frame) -> Tensor:
    return frame.tensor(op.source).reshape(_result_shape(op, frame))


@EXECUTE.model(reshapes.BitCastOp)
def bitcast(op: reshapes.BitCastOp, frame: Frame) -> Tensor:
    flat = reinterpret(frame[op.source], op.source.type.element, op.result.type.element)
    return flat.reshape(_result_shape(op, frame))


@EXECUTE.model(reshapes.TypeCastOp)
@holds_vectors
def type_cast(op: reshapes.TypeCastOp, frame: Frame) -> Buffer:
    """A buffer of vectors has their axes after its own, so both types have the same buffer."""
    return frame.buffer(op.memref)


@EXECUTE.model(reshapes.TransposeOp)
def transpose(op: reshapes.TransposeOp, frame: Frame) -> Tensor:
    return frame.tensor(op.source).rearranged(lambda array: array.transpose(op.permutation))


@EXECUTE.model(retired.FlatTransposeOp)
def flat_transpose(op: retired.FlatTransposeOp, frame: Frame) -> Tensor:
    return frame.tensor(op.matrix).rearranged(lambda array: array.reshape(op.columns, -1).T.ravel())


@EXECUTE.model(reshapes.ShuffleOp)
def shuffle(op: reshapes.ShuffleOp, frame: Frame) -> Tensor:
    row_shape, dtype = _result_shape(op, frame)[1:], dtype_of(op.result.type.element)
    rows = [frame.tensor(operand).reshape([-1, *row_shape]) for operand in op.operands]
    if elements.POISON_INDEX in op.mask:
        rows.append(Tensor.poison([1, *row_shape], dtype))  # As the last row, -1 picks it.
    return join(rows, np.concatenate).read((list(op.mask),))


@EXECUTE.model(reshapes.InterleaveOp)
def interleave(op: reshapes.InterleaveOp, frame: Frame) -> Tensor:
    shape = _result_shape(op, frame)
    return join(frame.all(op.operands), partial(np.stack, axis=-1)).reshape(shape)


@EXECUTE.model(reshapes.DeinterleaveOp)
def deinterleave(op: reshapes.DeinterleaveOp, frame: Frame) -> list[Tensor]:
    source = frame.tensor(op.source)
    outer = [slice(None)] * (len(source.shape) - 1)
    return [source.read((*outer, slice(start, None, 2))) for start in (0, 1)]


@EXECUTE.model(elements.FromElementsOp)
def from_elements(op: elements.FromElementsOp, frame: Frame) -> Tensor:
    return join(frame.all(op.elements), np.stack).reshape(_result_shape(op, frame))


@EXECUTE.model(elements.ToElementsOp)
def to_elements(op: elements.ToElementsOp, frame: Frame) -> list[Tensor]:
    source = frame.tensor(op.source)
    return [source.read(at) for at in np.ndindex(*(size or 0 for size in op.source.type.shape))]


def _place(frame: Frame, vector: Value, position: Sequence[OpFoldResult]) -> Index | None:
    """None if the position is undefined or outside the vector, which makes the result poison."""
    index = []
    for entry, size in zip(position, frame[vector].shape, strict=False):
        if not isinstance(entry, int):
            assert isinstance(entry.type, IntegralType)
            if not frame[entry].is_defined:
                return None
            entry = int(unsigned(frame[entry].data, entry.type))
        if not 0 <= entry < size:
            return None
        index.append(entry)
    return tuple(index)


def _position(op: Any) -> Sequence[OpFoldResult]:
    is_listed = isinstance(op, elements.Positioned)
    return op.position if is_listed else [op.position] if op.position else []


@EXECUTE.model(elements.ExtractOp, retired.ExtractElementOp)
def extract(op: elements.ExtractOp | retired.ExtractElementOp, frame: Frame) -> Tensor:
    index = _place(frame, op.source, _position(op))
    if index is None:
        return _poison(op, frame)
    return frame.tensor(op.source).read(index).reshape(frame.machine.vector_shape(op.result.type))


@EXECUTE.model(elements.InsertOp, retired.InsertElementOp)
def insert(op: elements.InsertOp | retired.InsertElementOp, frame: Frame) -> Tensor:
    index = _place(frame, op.dest, _position(op))
    return _poison(op, frame) if index is None else _with_part(frame, op.dest, index, op.value)


def _window(offsets: Sequence[int], sizes: Sequence[int]) -> Index:
    return tuple(slice(at, at + size) for at, size in zip(offsets, sizes, strict=False))


@EXECUTE.model(elements.ExtractStridedSliceOp)
def extract_slice(op: elements.ExtractStridedSliceOp, frame: Frame) -> Tensor:
    return frame.tensor(op.source).read(_window(op.offsets, _result_shape(op, frame)))


@EXECUTE.model(elements.InsertStridedSliceOp)
def insert_slice(op: elements.InsertStridedSliceOp, frame: Frame) -> Tensor:
    sizes = frame[op.value].shape
    leading, trailing = op.offsets[: -len(sizes)], op.offsets[-len(sizes) :]
    return _with_part(frame, op.dest, (*leading, *_window(trailing, sizes)), op.value)


def _scalable_run(frame: Frame, pos: int, part: VectorType, whole: Value) -> Index | None:
    (size,) = frame.machine.vector_shape(part)
    start = pos * frame.machine.vscale if part.scalable_axes else pos
    return _window([start], [size]) if start + size <= frame[whole].shape[0] else None


@EXECUTE.model(elements.ScalableExtractOp)
def scalable_extract(op: elements.ScalableExtractOp, frame: Frame) -> Tensor:
    run = _scalable_run(frame, op.pos, op.result.type, op.source)
    return frame.tensor(op.source).read(run) if run else _poison(op, frame)


@EXECUTE.model(elements.ScalableInsertOp)
def scalable_insert(op: elements.ScalableInsertOp, frame: Frame) -> Tensor:
    run = _scalable_run(frame, op.pos, op.value.type, op.dest)
    return _with_part(frame, op.dest, run, op.value) if run else _poison(op, frame)


def _corner_mask(shape: Sequence[int], sizes: Sequence[int]) -> Tensor:
    mask = np.zeros(shape or [1], bool)
    mask[tuple(slice(max(size, 0)) for size in sizes)] = True
    return Tensor(mask.reshape(shape))


@EXECUTE.model(masks.CreateMaskOp)
def create_mask(op: masks.CreateMaskOp, frame: Frame) -> Tensor:
    if not all(frame[size].is_defined for size in op.sizes):
        return _poison(op, frame)
    return _corner_mask(_result_shape(op, frame), frame.integers(op.sizes))


@EXECUTE.model(masks.ConstantMaskOp)
def constant_mask(op: masks.ConstantMaskOp, frame: Frame) -> Tensor:
    sizes = frame.machine.vector_shape(op.result.type.with_shape(op.sizes))
    return _corner_mask(_result_shape(op, frame), sizes)


@EXECUTE.model(masks.MaskOp)
def mask(op: masks.MaskOp, frame: Frame) -> list[Any]:
    """The model of the masked op looks up the mask itself."""
    results = frame.run_region(op.body)
    if op.masked is None and op.passthru:
        require_same_shape(frame, op.mask, op.passthru)
        return [choose(frame[op.mask], results[0], frame[op.passthru])]
    return results


@EXECUTE.model(ops.PrintOp)
def print_value(op: ops.PrintOp, frame: Frame) -> None:
    transcript = frame.machine.transcript
    if op.source:
        value = frame.tensor(op.source)
        frame.budget.spend(value.data.size)
        shape = value.shape or ((1,) if isinstance(op.source.type, VectorType) else ())
        format_number = number_format(element_type(op.source.type))
        transcript.write_numbers(_nested_template(shape), value, format_number)
    transcript.write(_PUNCTUATION[op.punctuation] if op.text is None else op.text)


def _nested_template(shape: Sequence[int]) -> str:
    """`( ( {}, {} ), ( {}, {} ) )`"""
    template = "{}"
    for size in reversed(shape):
        template = f"( {', '.join([template] * size)} )"
    return template
