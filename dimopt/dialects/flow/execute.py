"""What the flow ops compute. Its constants, reshapes and variables run as util's do."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.flow import ops
from dimopt.dialects.util.execute import pass_through
from dimopt.interp import Buffer, Frame
from dimopt.interp.shapes import require_dynamic_sizes
from dimopt.ir import EXECUTE


@EXECUTE.model(ops.TensorTieShapeOp)
def tie_shape(op: ops.TensorTieShapeOp, frame: Frame) -> list[Any]:
    require_dynamic_sizes(frame, op.operand, op.operand.type.shape, op.dynamic_dims)
    return pass_through(op, frame)


@EXECUTE.model(ops.DispatchTieShapeOp)
def tie_binding_shape(op: ops.DispatchTieShapeOp, frame: Frame) -> Buffer:
    require_dynamic_sizes(frame, op.operand, op.operand.type.tensor.shape, op.dynamic_dims)
    return frame.buffer(op.operand)


@EXECUTE.model(ops.DispatchRegionOp)
def dispatch_region(op: ops.DispatchRegionOp, frame: Frame) -> list[Any]:
    results = frame.run_region(op.body)
    frame.values.update(zip(op.outputs, results, strict=True))
    for output in op.outputs:
        require_dynamic_sizes(frame, output, output.type.shape, op.dims_of(output))
    return results
