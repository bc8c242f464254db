"""How flow's ops pass blocked tensors on. Both list their dynamic sizes, which must follow."""

from __future__ import annotations

from dimopt.dialects.flow.ops import DispatchRegionOp, TensorTieShapeOp
from dimopt.interfaces.blocking import AlignedAxes, ChosenFactors, Factors, Views
from dimopt.interfaces.blocking_defaults import RegionBranchBlocking
from dimopt.ir import BLOCKING
from dimopt.rewrite import Rewriter


@BLOCKING.model(TensorTieShapeOp)
class TieShapeBlocking(AlignedAxes):
    op: TensorTieShapeOp

    def update_fields(self, b: Rewriter, views: Views, factors: Factors) -> None:
        op = self.op
        b.update(op, dynamic_dims=views.dynamic_sizes(b, op.result.type, op.dynamic_dims, factors))


@BLOCKING.model(DispatchRegionOp)
class DispatchRegionBlocking(RegionBranchBlocking):
    op: DispatchRegionOp

    def enter(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, sizes = self.op, []
        for result, (_, by_axis) in zip(op.outputs, self.carried_tensors(factors), strict=True):
            sizes += views.dynamic_sizes(b, result.type, op.dims_of(result), by_axis)
        b.update(op, result_dims=sizes)
        super().enter(b, views, factors)
