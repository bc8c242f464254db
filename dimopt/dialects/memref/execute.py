"""What the memref ops do. A buffer's layout is its own affair: no op here can observe it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dimopt.dialects.memref import ops, views
from dimopt.dialects.tensor.execute import dim, rank, window_of
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor, Trap, dtype_of
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import (
    collapsed_shape,
    element_index,
    expanded_shape,
    require_same_shape,
    shape_from,
)
from dimopt.interp.tensors import spell_shape
from dimopt.ir import EXECUTE, UNIT, MemRefType, Operation, Value

EXECUTE.model(ops.DimOp)(dim)
EXECUTE.model(ops.RankOp)(rank)


def allocate(frame: Frame, type_: MemRefType, dynamic_sizes: Sequence[Value] = ()) -> Buffer:
    shape, dtype = shape_from(frame, type_.shape, dynamic_sizes), dtype_of(type_.element)
    frame.budget.admit(shape, dtype)
    return Buffer.holding(Tensor.poison(shape, dtype), frame.budget)


@EXECUTE.model(ops.AllocOp, ops.AllocaOp)
def alloc(op: ops.AllocLike, frame: Frame) -> Buffer:
    return allocate(frame, op.memref.type, op.dynamic_sizes)


@EXECUTE.model(ops.DeallocOp)
def dealloc(op: ops.DeallocOp, frame: Frame) -> None:
    allocation = frame.buffer(op.memref).allocation
    if allocation.is_freed:
        raise Trap("frees memory that has been freed already")
    allocation.is_freed = True


@EXECUTE.model(ops.LoadOp)
@lanewise
def load(op: ops.LoadOp, frame: Frame) -> Tensor:
    buffer = frame.buffer(op.memref)
    return buffer.read(element_index(frame, buffer.shape, frame.all(op.indices)))


@EXECUTE.model(ops.StoreOp)
def store(op: ops.StoreOp, frame: Frame) -> None:
    buffer = frame.buffer(op.memref)
    buffer.write(element_index(frame, buffer.shape, frame.all(op.indices)), frame[op.value])


@EXECUTE.model(ops.CopyOp)
def copy(op: Operation, frame: Frame) -> None:
    source, target = op.operands
    contents, buffer = frame.tensor(source), frame.buffer(target)
    require_same_shape(frame, source, target)
    buffer.write((), contents)


@EXECUTE.model(ops.GlobalOp)
def declare_global(op: ops.GlobalOp, frame: Frame) -> GlobalStorage:
    def initial() -> Buffer:
        if op.initial_value is None:
            raise CannotRunError(f"needs the data of @{op.sym_name}, which is not in the file")
        if op.initial_value is UNIT:
            return allocate(frame, op.type)
        buffer = Buffer.holding(frame.machine.constant(op.initial_value), frame.budget)
        buffer.allocation.is_constant = op.constant
        return buffer

    return GlobalStorage(initial)


@EXECUTE.model(ops.GetGlobalOp)
def get_global(op: ops.GetGlobalOp, frame: Frame) -> object:
    return frame.storage(op, op.symbol).value


@EXECUTE.model(views.CastOp, views.AssumeAlignmentOp)
def same_buffer(op: Operation, frame: Frame) -> list[Buffer]:
    return [frame.buffer(op.operands[0])] * len(op.results)


@EXECUTE.model(views.SubViewOp)
def subview(op: views.SubViewOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.source)
    return window_of(op, frame, source).view(source)


def _reshaped(source: Buffer, shape: Sequence[int]) -> Buffer:
    view = source.rearranged(lambda array: array.reshape(shape))
    if source.data.size and not np.may_share_memory(view.data, source.data):
        raise Trap(f"cannot view memory that is not contiguous as {spell_shape(shape)}")
    return view


@EXECUTE.model(views.ExpandShapeOp)
def expand_shape(op: views.ExpandShapeOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.src)
    return _reshaped(source, expanded_shape(frame, op.src, op.reassociation, op.mixed_output_shape))


@EXECUTE.model(views.CollapseShapeOp)
def collapse_shape(op: views.CollapseShapeOp, frame: Frame) -> Buffer:
    source = frame.buffer(op.src)
    return _reshaped(source, collapsed_shape(source.shape, op.reassociation))
