"""Loads from and stores to a dispatch's bindings at run time."""

from __future__ import annotations

from dimopt.dialects.iree_tensor_ext import ops
from dimopt.dialects.tensor.execute import window_of
from dimopt.dialects.util.execute import pass_through
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor
from dimopt.interp.shapes import require_shape
from dimopt.interp.tensors import index_scalar
from dimopt.ir import EXECUTE

EXECUTE.model(ops.DispatchWorkloadOrdinalOp)(pass_through)


def _binding(op: ops.DispatchSliceOp, frame: Frame) -> Buffer:
    if op.slice_type.element is not op.binding.type.tensor.element:
        raise CannotRunError("cannot be run: the slice and the binding have different elements")
    buffer = frame.buffer(op.binding)
    require_shape(frame, op.binding, op.binding_sizes, "its binding")
    return buffer


@EXECUTE.model(ops.DispatchTensorLoadOp)
def load(op: ops.DispatchTensorLoadOp, frame: Frame) -> Tensor:
    buffer = _binding(op, frame)
    return window_of(op, frame, buffer).read(buffer) if op.static_sizes else buffer.read()


@EXECUTE.model(ops.DispatchTensorStoreOp)
def store(op: ops.DispatchTensorStoreOp, frame: Frame) -> None:
    buffer = _binding(op, frame)
    if op.static_sizes:
        window = window_of(op, frame, buffer)
        buffer.write(window.index, window.fitted(op.value))
    else:
        require_shape(frame, op.value, op.binding_sizes, "the stored value")
        buffer.write((), frame[op.value])


@EXECUTE.model(ops.WorkgroupCountOp)
def workgroup_count(op: ops.WorkgroupCountOp, frame: Frame) -> list[Tensor]:
    """Code that has not been distributed yet does all its work in one workgroup."""
    return [index_scalar(1)] * 3
