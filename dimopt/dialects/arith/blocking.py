"""How elementwise ops on whole tensors are blocked. The math dialect shares the model."""

from __future__ import annotations

from dimopt.dialects.arith.base import Elementwise
from dimopt.dialects.arith.ops import SelectOp
from dimopt.interfaces.blocking import AlignedAxes
from dimopt.ir import BLOCKING, ShapedType, TensorType, Value


@BLOCKING.model(Elementwise)
class ElementwiseBlocking(AlignedAxes):
    def __init__(self, op: Elementwise) -> None:
        super().__init__(op)
        # A `select` with a scalar condition only passes on one of two tensors, of any sizes.
        self.computes = not isinstance(op, SelectOp) or isinstance(op.condition.type, ShapedType)

    def shaped_values(self) -> list[Value[ShapedType]]:
        values = super().shaped_values()
        return values if all(isinstance(value.type, TensorType) for value in values) else []
