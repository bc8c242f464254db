"""Moving between tensors and buffers at run time. A tensor never shares memory with a buffer."""

from __future__ import annotations

import numpy as np

from dimopt.dialects.bufferization import ops
from dimopt.dialects.memref.execute import copy, free
from dimopt.dialects.tensor.execute import undefined_tensor
from dimopt.interp import Buffer, Frame, Tensor
from dimopt.interp.layouts import laid_out
from dimopt.interp.shapes import require_same_shape
from dimopt.ir import EXECUTE, Operation


@EXECUTE.model(ops.AllocTensorOp)
def alloc_tensor(op: ops.AllocTensorOp, frame: Frame) -> Tensor:
    if op.copy:
        return frame.tensor(op.copy)
    return undefined_tensor(frame, op.result.type, op.dynamic_sizes)


@EXECUTE.model(ops.DeallocTensorOp)
def dealloc_tensor(op: ops.DeallocTensorOp, frame: Frame) -> None:
    """A tensor's memory goes after its last use."""


@EXECUTE.model(ops.ToTensorOp)
def to_tensor(op: ops.ToTensorOp, frame: Frame) -> Tensor:
    return frame.tensor(op.buffer)


@EXECUTE.model(ops.ToBufferOp, ops.CloneOp)
def to_buffer(op: Operation, frame: Frame) -> Buffer:
    buffer = laid_out(frame.tensor(op.operands[0]), op.results[0].type, frame.budget)
    buffer.allocation.is_constant = isinstance(op, ops.ToBufferOp) and op.read_only
    return buffer


@EXECUTE.model(ops.MaterializeInDestinationOp)
def materialize(op: ops.MaterializeInDestinationOp, frame: Frame) -> Tensor | None:
    if op.result is None:
        copy(op, frame)
        return None
    require_same_shape(frame, op.source, op.dest)
    return frame.tensor(op.source)


@EXECUTE.model(ops.DeallocOp)
def dealloc(op: ops.DeallocOp, frame: Frame) -> list[Tensor]:
    owned = {
        frame.buffer(memref).allocation: frame.buffer(memref)
        for memref, condition in zip(op.memrefs, op.conditions, strict=True)
        if frame.integer(condition, "a condition")
    }
    retained = [frame.buffer(memref).allocation for memref in op.retained]
    for allocation, buffer in owned.items():
        if allocation not in retained:
            free(buffer)
    return [Tensor(np.array(allocation in owned)) for allocation in retained]
