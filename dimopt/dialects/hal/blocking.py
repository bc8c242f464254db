"""A binding that is a dispatch tensor takes the blocked type itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dimopt.dialects.hal.interface import InterfaceBindingSubspanOp
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.interfaces.blocking import (
    BlockingModel,
    ChosenFactors,
    DimGroup,
    Requirement,
    Views,
    blocked_type,
    reason_in_type,
)
from dimopt.ir import BLOCKING, Operation
from dimopt.rewrite import Rewriter


@BLOCKING.model(InterfaceBindingSubspanOp)
class BindingBlocking(BlockingModel):
    op: InterfaceBindingSubspanOp

    def dim_groups(self) -> Iterator[DimGroup]:
        op = self.op
        if isinstance(type_ := op.result.type, DispatchTensorType):
            for axis, size in zip(type_.tensor.dynamic_axes, op.dynamic_dims, strict=True):
                if not reason_in_type(type_.tensor, axis):
                    yield DimGroup(op, axis, [(op.result, axis)], [Requirement(op, size)])

    def partners(self) -> Sequence[Operation]:
        """A binding has one type, so an axis is blocked for all its loads and stores, or none."""
        is_retyped = isinstance(self.op.result.type, DispatchTensorType)
        return [*self.op.result.users] if is_retyped else ()

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, type_ = self.op, self.op.result.type
        assert isinstance(type_, DispatchTensorType)
        by_axis = factors.of(range(type_.tensor.rank))
        b.update(op, dynamic_dims=views.dynamic_sizes(b, type_.tensor, op.dynamic_dims, by_axis))
        b.set_type(op.result, type_.with_tensor(blocked_type(type_.tensor, by_axis)))
