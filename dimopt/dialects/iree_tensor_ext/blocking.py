"""Loads and stores are blocked together with their binding."""

from __future__ import annotations

from collections.abc import Iterator

from dimopt.dialects.iree_tensor_ext.ops import DispatchTensorLoadOp, DispatchTensorStoreOp
from dimopt.dialects.tensor.blocking import blocked_slice_fields, slice_factors, sliceable_axes
from dimopt.interfaces.blocking import BlockingModel, ChosenFactors, DimGroup, Views, reason_in_type
from dimopt.interfaces.blocking_defaults import blocking_model
from dimopt.ir import BLOCKING, ShapedResults
from dimopt.rewrite import Rewriter


@BLOCKING.model(DispatchTensorLoadOp, DispatchTensorStoreOp)
class BindingAccessBlocking(BlockingModel):
    op: DispatchTensorLoadOp | DispatchTensorStoreOp

    def dim_groups(self) -> Iterator[DimGroup]:
        op, binding = self.op, self.op.binding
        # Only the op that makes the binding can give it another type.
        if binding.op is None or blocking_model(binding.op) is None:
            return
        part = op.result if isinstance(op, DispatchTensorLoadOp) else op.value
        for axis, own, bounds in sliceable_axes(op):
            if not reason_in_type(binding.type.tensor, axis):
                for group in self.passed_on(axis, [(part, own)], *bounds):
                    yield group._replace(axes=[(binding, axis), *group.axes])

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, binding = self.op, self.op.binding
        assert isinstance(binding.op, ShapedResults)
        whole, part = slice_factors(op, factors)
        sizes = [binding.op.size_of(binding, axis) for axis in binding.type.tensor.dynamic_axes]
        if isinstance(op, DispatchTensorLoadOp):
            b.update(op, source_dims=sizes, **blocked_slice_fields(b, views, op, whole))
            views.retype(b, op.result, part)
        else:
            views.block_operands(b, op, {0: part})
            b.update(op, target_dims=sizes, **blocked_slice_fields(b, views, op, whole))
