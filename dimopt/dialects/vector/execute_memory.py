"""Vector loads, stores and transfers at run time."""

from __future__ import annotations

from math import prod

import numpy as np

from dimopt.dialects.vector import memory, transfers
from dimopt.dialects.vector.masks import enclosing_mask
from dimopt.interp import Array, Buffer, CannotRunError, Frame, Tensor, Trap
from dimopt.interp.dtypes import as_indices
from dimopt.interp.footprints import Footprint, innermost_footprint, load_vector, write_to
from dimopt.interp.layouts import packed_strides
from dimopt.interp.plans import holds_vectors
from dimopt.interp.tensors import Index, choose
from dimopt.ir import EXECUTE, Operation, Value, element_type


def _lanes(frame: Frame, mask: Value) -> Array:
    return frame.defined(frame[mask], "a mask")


def _active_lanes(op: Operation, frame: Frame, own: Value | None) -> Array | None:
    """Those that both the op's own mask and that of a `vector.mask` around it leave on."""
    holder = enclosing_mask(op)
    masks = [_lanes(frame, mask) for mask in (own, holder and holder.mask) if mask]
    return np.asarray(masks[0] & masks[-1]) if masks else None


class _Transfer:
    """A transfer's footprint, and the way between that box and its vector."""

    def __init__(
        self, op: transfers.TransferReadOp | transfers.TransferWriteOp, frame: Frame
    ) -> None:
        base, starts = frame.shaped(op.base), frame.integers(op.indices)
        self.shape = frame.machine.vector_shape(op.vector.type)
        frame.budget.admit(self.shape, base.dtype)
        inner = range(len(starts), len(base.shape))  # The axes of its vector elements.
        self.dims = [*op.permutation_map.bare_dims, *inner]
        sizes = [1] * len(base.shape)
        for dim, size in zip(self.dims, self.shape, strict=True):
            if dim is not None:
                sizes[dim] = size
        is_recast = op.vector.type.element is not element_type(op.base.type.element)
        if is_recast or any(sizes[axis] != base.shape[axis] for axis in inner):
            raise CannotRunError("cannot be run: it reads the bits of its base as another type")
        pairs = zip(self.dims, op.in_bounds, strict=False)
        clipped = [dim for dim, is_inside in pairs if dim is not None and not is_inside]
        mask = _active_lanes(op, frame, op.mask)
        if mask is not None and inner:
            raise CannotRunError("cannot be run: it masks a base that holds vectors")
        self.footprint = Footprint(base, starts + [0] * len(inner), sizes, mask, clipped)

    def to_vector(self, box: Tensor) -> Tensor:
        used = [dim for dim in self.dims if dim is not None]
        order = used + [axis for axis in range(len(box.shape)) if axis not in used]
        sizes = [1 if dim is None else box.shape[dim] for dim in self.dims]
        moved = box.rearranged(lambda array: array.transpose(order).reshape(sizes))
        return moved.broadcast(self.shape)

    def to_box(self, vector: Tensor) -> Tensor:
        order = np.argsort(np.array(self.dims, int))
        return vector.rearranged(lambda array: array.transpose(order))


@EXECUTE.model(transfers.TransferReadOp)
@holds_vectors
def transfer_read(op: transfers.TransferReadOp, frame: Frame) -> Tensor:
    transfer, holder = _Transfer(op, frame), enclosing_mask(op)
    footprint = transfer.footprint
    vector = transfer.to_vector(footprint.read(frame[op.padding], frame.budget))
    if holder and holder.passthru:
        lanes = transfer.to_vector(frame.tensor(holder.mask).reshape(footprint.sizes))
        return choose(lanes, vector, frame[holder.passthru])
    return vector


@EXECUTE.model(transfers.TransferWriteOp)
@holds_vectors
def transfer_write(op: transfers.TransferWriteOp, frame: Frame) -> Tensor | None:
    transfer = _Transfer(op, frame)
    return transfer.footprint.write(transfer.to_box(frame[op.vector]), frame.budget)


@EXECUTE.model(memory.LoadOp)
@holds_vectors
def load(op: memory.LoadOp, frame: Frame) -> Tensor:
    return load_vector(frame, frame.buffer(op.base), frame.integers(op.indices), op.vector.type)


@EXECUTE.model(memory.StoreOp, memory.MaskedStoreOp)
@holds_vectors
def store(op: memory.StoreOp | memory.MaskedStoreOp, frame: Frame) -> None:
    base, starts, vector = frame.buffer(op.base), frame.integers(op.indices), frame[op.vector]
    mask = _lanes(frame, op.mask) if isinstance(op, memory.MaskedStoreOp) else None
    innermost_footprint(base, starts, vector.shape, mask).write(vector, frame.budget)


@EXECUTE.model(memory.MaskedLoadOp)
def masked_load(op: memory.MaskedLoadOp, frame: Frame) -> Tensor:
    base, starts, others = frame.buffer(op.base), frame.integers(op.indices), frame[op.pass_thru]
    footprint = innermost_footprint(base, starts, others.shape, _lanes(frame, op.mask))
    return footprint.read(others, frame.budget).reshape(others.shape)


def _packed_run(op: memory.BaseAccess, frame: Frame, lanes: Array) -> Footprint:
    count = np.count_nonzero(lanes)
    return innermost_footprint(frame.buffer(op.base), frame.integers(op.indices), [int(count)])


def _with_lanes(frame: Frame, others: Value, lanes: Array, found: Tensor) -> Tensor:
    result = Buffer.holding(frame[others], frame.budget)
    result.write((lanes,), found.reshape([-1]))
    return result.peek()


@EXECUTE.model(memory.ExpandLoadOp)
def expand_load(op: memory.ExpandLoadOp, frame: Frame) -> Tensor:
    lanes = _lanes(frame, op.mask)
    run = _packed_run(op, frame, lanes)
    found = run.read(Tensor.poison((), run.base.dtype), frame.budget)
    return _with_lanes(frame, op.pass_thru, lanes, found)


@EXECUTE.model(memory.CompressStoreOp)
def compress_store(op: memory.CompressStoreOp, frame: Frame) -> None:
    lanes = _lanes(frame, op.mask)
    _packed_run(op, frame, lanes).write(frame.tensor(op.vector).read((lanes,)), frame.budget)


def _places(op: memory.OffsetAccess, frame: Frame, lanes: Array) -> Index:
    """An offset may run on into later rows, as those that the vectorizer makes do."""
    shape = frame.shaped(op.base).shape
    offsets = as_indices(frame.defined(frame.tensor(op.offsets).read((lanes,)), "an index"))
    pairs = zip(frame.integers(op.indices), packed_strides(shape), strict=True)
    flat = offsets.astype(object) + sum(index * stride for index, stride in pairs)
    if found := frame.offender((flat < 0) | (flat >= prod(shape)), flat):
        raise Trap(f"is out of bounds: an offset reaches element {found[0]} of {prod(shape)}")
    return np.unravel_index(flat.astype(np.intp), shape) if shape else ()


@EXECUTE.model(memory.GatherOp)
def gather(op: memory.GatherOp, frame: Frame) -> Tensor:
    lanes = _active_lanes(op, frame, op.mask)
    if lanes is None or not lanes.any():
        return frame.tensor(op.pass_thru)
    found = frame.shaped(op.base).read(_places(op, frame, lanes))
    return _with_lanes(frame, op.pass_thru, lanes, found)


@EXECUTE.model(memory.ScatterOp)
def scatter(op: memory.ScatterOp, frame: Frame) -> Tensor | None:
    base, lanes = frame.shaped(op.base), _lanes(frame, op.mask)
    if not lanes.any():
        return base if isinstance(base, Tensor) else None
    places, values = _places(op, frame, lanes), frame.tensor(op.vector).read((lanes,))
    return write_to(base, places, values if places else values.read((-1,)), frame.budget)
