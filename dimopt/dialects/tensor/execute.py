"""What the tensor ops compute."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from dimopt.dialects.tensor import ops
from dimopt.dialects.tensor.filled import GenerateOp, PadOp
from dimopt.dialects.tensor.indexed import ExtractOp, GatherOp, InsertOp, ScatterOp
from dimopt.dialects.tensor.sized import DimLike
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.interp import Buffer, Frame, Tensor, Trap, dtype_of
from dimopt.interp.buffers import inserted
from dimopt.interp.dtypes import as_indices, from_bits, to_bits
from dimopt.interp.lanes import generate
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import (
    Window,
    axis_size,
    collapsed_shape,
    element_index,
    expanded_shape,
    in_bounds,
    require_same_size,
    require_shape,
    reshaped,
    shape_from,
)
from dimopt.interp.tensors import Index, index_scalar, join
from dimopt.ir import EXECUTE, Operation, ShapedType, Value, element_type


def undefined_tensor(frame: Frame, type_: ShapedType, dynamic_sizes: Sequence[Value]) -> Tensor:
    shape, dtype = shape_from(frame, type_.shape, dynamic_sizes), dtype_of(type_.element)
    frame.budget.admit(shape, dtype)
    return Tensor.poison(shape, dtype)


@EXECUTE.model(ops.EmptyOp)
def empty(op: Operation, frame: Frame) -> Tensor:
    type_ = op.results[0].type
    assert isinstance(type_, ShapedType)
    return undefined_tensor(frame, type_, op.operands)


@EXECUTE.model(ops.SplatOp)
def splat(op: ops.SplatOp, frame: Frame) -> Tensor:
    shape, value = (
        shape_from(frame, op.aggregate.type.shape, op.dynamic_sizes),
        frame.tensor(op.input),
    )
    frame.budget.admit(shape, value.dtype)
    return value.broadcast(shape)


@EXECUTE.model(ops.FromElementsOp)
def from_elements(op: ops.FromElementsOp, frame: Frame) -> Tensor:
    blank = frame.machine.zero(op.result.type)
    return join(frame.all(op.operands), np.stack).reshape(blank.shape) if op.operands else blank


@EXECUTE.model(ops.DimOp)
@lanewise
def dim(op: DimLike, frame: Frame) -> Tensor:
    return axis_size(frame.shaped(op.operands[0]), frame.integer(op.index))


@EXECUTE.model(ops.RankOp)
@lanewise
def rank(op: Operation, frame: Frame) -> Tensor:
    return index_scalar(len(frame.shaped(op.operands[0]).shape))


@EXECUTE.model(ops.CastOp)
def cast(op: ops.CastOp, frame: Frame) -> Tensor:
    """The walker checks each result against its type, and a cast asks for no more."""
    return frame.tensor(op.source)


@EXECUTE.model(ops.BitcastOp)
def bitcast(op: ops.BitcastOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.source)
    bits = to_bits(source.data, element_type(op.source.type))
    return Tensor(from_bits(bits, element_type(op.dest.type)), source.undefined)


@EXECUTE.model(ops.ConcatOp)
def concat(op: ops.ConcatOp, frame: Frame) -> Tensor:
    parts: list[Tensor] = frame.all(op.inputs)
    shape = list(parts[0].shape)
    for other in op.inputs[1:]:
        for axis in set(range(len(shape))) - {op.dim}:
            require_same_size(frame, op.inputs[0], axis, other, axis)
    shape[op.dim] = sum(part.shape[op.dim] for part in parts)
    frame.budget.admit(shape, parts[0].dtype)
    return join(parts, lambda arrays: frame.budget.track(np.concatenate(arrays, op.dim)))


@EXECUTE.model(ops.ReshapeOp)
def reshape(op: ops.ReshapeOp, frame: Frame) -> Tensor:
    shape = as_indices(frame.defined(frame[op.shape], "a size")).tolist()
    return reshaped(frame, frame[op.source], [int(size) for size in shape])


@EXECUTE.model(ops.ExpandShapeOp)
def expand_shape(op: ops.ExpandShapeOp, frame: Frame) -> Tensor:
    shape = expanded_shape(frame, op.src, op.reassociation, op.mixed_output_shape)
    return reshaped(frame, frame[op.src], shape)


@EXECUTE.model(ops.CollapseShapeOp)
def collapse_shape(op: ops.CollapseShapeOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.src)
    return source.reshape(collapsed_shape(source.shape, op.reassociation))


def window_of(op: SliceOp, frame: Frame, whole: Tensor | Buffer) -> Window:
    prepared = frame.machine.prepared
    if op not in prepared:
        prepared[op] = op.mixed_offsets, op.mixed_sizes, op.mixed_strides, op.kept_axes
    return Window(frame, whole.shape, *prepared[op])


@EXECUTE.model(ops.ExtractSliceOp)
def extract_slice(op: ops.ExtractSliceOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.source)
    return window_of(op, frame, source).read(source)


@EXECUTE.model(ops.InsertSliceOp)
def insert_slice(op: ops.InsertSliceLike, frame: Frame) -> Tensor:
    destination = frame.tensor(op.dest)
    window = window_of(op, frame, destination)
    return inserted(destination, window.index, window.fitted(op.source), frame.budget)


@EXECUTE.model(ops.ParallelInsertSliceOp)
def parallel_insert_slice(op: ops.ParallelInsertSliceOp, frame: Frame) -> None:
    """It has no result: the loop collects what its destination has become."""
    frame.values[op.dest] = insert_slice(op, frame)


@EXECUTE.model(ExtractOp)
@lanewise
def extract(op: ExtractOp, frame: Frame) -> Tensor:
    source, *positions = frame.all(op.operands)
    element: Tensor = source.read(element_index(frame, source.shape, positions))
    return element


@EXECUTE.model(InsertOp)
def insert(op: InsertOp, frame: Frame) -> Tensor:
    scalar, destination, *positions = frame.all(op.operands)
    index = element_index(frame, destination.shape, positions)
    return inserted(destination, index, scalar, frame.budget)


@EXECUTE.model(GenerateOp)
def generated(op: GenerateOp, frame: Frame) -> Tensor:
    shape = shape_from(frame, op.result.type.shape, op.operands)
    result = Buffer.zeros(shape, dtype_of(op.result.type.element), frame.budget)
    generate(frame, op.body.entry, result, tuple(slice(0, size) for size in shape))
    return result.peek()


@EXECUTE.model(PadOp)
def pad(op: PadOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.source)
    lows, highs = frame.integers(op.mixed_low), frame.integers(op.mixed_high)
    if min([*lows, *highs], default=0) < 0:
        raise Trap(f"is given negative padding: low {lows}, high {highs}")
    inside = tuple(slice(low, low + size) for low, size in zip(lows, source.shape, strict=True))
    shape = [part.stop + high for part, high in zip(inside, highs, strict=True)]
    result = Buffer.zeros(shape, source.dtype, frame.budget)
    result.write(inside, source)
    for axis, part in enumerate(inside):
        rest = [slice(0, size) for size in shape[axis + 1 :]]
        for margin in (slice(0, part.start), slice(part.stop, shape[axis])):
            generate(frame, op.region.entry, result, (*inside[:axis], margin, *rest))
    return result.peek()


def _addressed(
    frame: Frame, shape: Sequence[int], indices: Value, axes: Sequence[int]
) -> tuple[Index, list[int]]:
    """The index of the slices that the coordinates pick, and their shape with 1 on `axes`."""
    coordinates = as_indices(frame.defined(frame[indices], "an index"))
    batch, rank = coordinates.shape[:-1], len(shape)
    index = [*np.ix_(*(np.arange(1 if at in axes else size) for at, size in enumerate(shape)))]
    for number, axis in enumerate(axes):
        positions = coordinates[..., number].reshape(batch + (1,) * rank)
        index[axis] = in_bounds(frame, positions, axis, shape[axis], "a coordinate")
    return tuple(index), [*batch, *(1 if at in axes else size for at, size in enumerate(shape))]


def _without(shape: Sequence[int], axes: Sequence[int], whole_rank: int, rank: int) -> list[int]:
    """`shape` for a type of `rank`, which may leave out the `axes` of its last `whole_rank`."""
    first = len(shape) - whole_rank
    return [size for at, size in enumerate(shape) if rank == len(shape) or at - first not in axes]


@EXECUTE.model(GatherOp)
def gather(op: GatherOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.source)
    index, shape = _addressed(frame, source.shape, op.indices, op.gather_dims)
    frame.budget.admit(shape, source.dtype)
    final = _without(shape, op.gather_dims, len(source.shape), op.result.type.rank)
    return source.read(index).reshape(final)


@EXECUTE.model(ScatterOp)
def scatter(op: ScatterOp, frame: Frame) -> Tensor:
    destination = frame.tensor(op.dest)
    index, shape = _addressed(frame, destination.shape, op.indices, op.scatter_dims)
    wanted = _without(shape, op.scatter_dims, len(destination.shape), op.source.type.rank)
    require_shape(frame, op.source, wanted, "its source")
    coordinates = as_indices(frame.tensor(op.indices).data).reshape(-1, len(op.scatter_dims))
    if prod(shape) and len(np.unique(coordinates, axis=0)) < len(coordinates):
        raise Trap("promises unique coordinates, but one is repeated")
    return inserted(destination, index, frame.tensor(op.source).reshape(shape), frame.budget)
