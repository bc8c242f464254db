"""Ranked shapes at run time: each is a list of sizes."""

from __future__ import annotations

import numpy as np

from dimopt.dialects.shapex import ops
from dimopt.interp import Frame, Tensor, Trap
from dimopt.interp.dtypes import wrap
from dimopt.interp.shapes import require_shape, shape_from
from dimopt.interp.tensors import format_shape
from dimopt.ir import EXECUTE, IntegralType, Value, shapes_compatible


def _shape(sizes: tuple[int, ...]) -> Tensor:
    if not all(0 <= size < 1 << 63 for size in sizes):
        raise Trap(f"is given an impossible shape: {format_shape(sizes)}")
    return Tensor(np.array(sizes, np.int64))


def _size(shape: Tensor, axis: int, result: Value) -> Tensor:
    assert isinstance(result.type, IntegralType)
    size = shape.read((axis,))
    return Tensor(wrap(size.data, result.type), size.undefined)


@EXECUTE.model(ops.MakeRankedShapeOp, ops.ConstRankedShapeOp)
def make_shape(op: ops.ShapeOp, frame: Frame) -> Tensor:
    type_ = op.results[0].type
    assert isinstance(type_, ops.RankedShapeType)
    return _shape(shape_from(frame, type_.shape, op.operands))


@EXECUTE.model(ops.GetRankedShapeOp)
def get_shape(op: ops.GetRankedShapeOp, frame: Frame) -> Tensor:
    shape = frame.shaped(op.operand).shape
    if not shapes_compatible(shape, op.shape.type.shape):
        raise Trap(f"gives the shape {format_shape(shape)} the type '{op.shape.type}'")
    return _shape(shape)


@EXECUTE.model(ops.RankedDimOp)
def ranked_dim(op: ops.RankedDimOp, frame: Frame) -> Tensor:
    return _size(frame[op.shape], op.index, op.result)


@EXECUTE.model(ops.RankedDimsOp)
def ranked_dims(op: ops.RankedDimsOp, frame: Frame) -> list[Tensor]:
    return [_size(frame[op.shape], axis, result) for axis, result in enumerate(op.results)]


@EXECUTE.model(ops.TieShapeOp)
def tie_shape(op: ops.TieShapeOp, frame: Frame) -> object:
    require_shape(
        frame, op.operand, frame.defined(frame[op.shape], "a size").tolist(), "its operand"
    )
    return frame[op.operand]
