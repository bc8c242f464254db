"""What the flow ops compute. Its constants, reshapes and variables run as util's do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import dimopt.dialects.flow.execute_dispatches  # noqa: F401 (it registers its models)
from dimopt.dialects.flow import ops, tensors
from dimopt.dialects.tensor.execute import undefined_tensor
from dimopt.dialects.util.execute import pass_through, require_listed_sizes
from dimopt.interp import Buffer, Frame, Tensor, Trap
from dimopt.interp.buffers import inserted
from dimopt.interp.shapes import Window, element_index, require_dynamic_sizes, reshaped, shape_from
from dimopt.interp.tensors import Index
from dimopt.ir import EXECUTE, OpFoldResult, Value


@EXECUTE.model(ops.TensorTieShapeOp)
def tie_shape(op: ops.TensorTieShapeOp, frame: Frame) -> list[Any]:
    require_dynamic_sizes(frame, op.operand, op.operand.type.shape, op.dynamic_dims)
    return pass_through(op, frame)


@EXECUTE.model(ops.DispatchTieShapeOp)
def tie_binding_shape(op: ops.DispatchTieShapeOp, frame: Frame) -> Buffer:
    require_dynamic_sizes(frame, op.operand, op.operand.type.tensor.shape, op.dynamic_dims)
    return frame.buffer(op.operand)


@EXECUTE.model(tensors.NewTensorOp)
def new_tensor(op: tensors.NewTensorOp, frame: Frame) -> Tensor:
    return undefined_tensor(frame, op.result.type, op.result_dims)


@EXECUTE.model(ops.TensorSplatOp)
def splat(op: ops.TensorSplatOp, frame: Frame) -> Tensor:
    return frame.tensor(op.value).broadcast(new_tensor(op, frame).shape)


def _require_one_per_axis(whole: Tensor, *lists: Sequence[object]) -> None:
    for entries in lists:
        if len(entries) != len(whole.shape):
            raise Trap(f"lists {len(entries)} axes for a tensor of rank {len(whole.shape)}")


def _element(frame: Frame, whole: Tensor, indices: Sequence[Value]) -> Index:
    _require_one_per_axis(whole, indices)
    return element_index(frame, whole.shape, frame.all(indices))


def _box(
    frame: Frame, whole: Tensor, starts: Sequence[Value], sizes: Sequence[OpFoldResult]
) -> Window:
    _require_one_per_axis(whole, starts, sizes)
    return Window(frame, whole.shape, starts, sizes, [1] * len(sizes), range(len(sizes)))


@EXECUTE.model(ops.TensorLoadOp)
def load(op: ops.TensorLoadOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    source = frame.tensor(op.source)
    return source.read(_element(frame, source, op.indices))


@EXECUTE.model(ops.TensorStoreOp)
def store(op: ops.TensorStoreOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    target = frame.tensor(op.target)
    return inserted(target, _element(frame, target, op.indices), frame[op.value], frame.budget)


@EXECUTE.model(ops.TensorSliceOp)
def slice_(op: ops.TensorSliceOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    source = frame.tensor(op.source)
    part = _box(frame, source, op.indices, op.lengths).read(source)
    return reshaped(frame, part, shape_from(frame, op.result.type.shape, op.result_dims))


@EXECUTE.model(ops.TensorUpdateOp)
def update(op: ops.TensorUpdateOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    target, part = frame.tensor(op.target), frame.tensor(op.part)
    return inserted(target, _box(frame, target, op.indices, part.shape).index, part, frame.budget)
