"""Carries out a plan: each op is rebuilt, in order, over the blocked forms of its operands."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.ops import DimOp
from dimopt.ir import Block, Operation, Region
from dimopt.ir.dominance import reverse_postorder
from dimopt.rewrite import Rewriter
from dimopt.transforms.blocking.plan import Plan
from dimopt.transforms.blocking.views import TensorViews


def rebuild(function: Operation, plan: Plan) -> None:
    views = TensorViews()
    _rebuild_inside(function, plan, views)
    views.erase_unused()


def _rebuild_inside(holder: Operation, plan: Plan, views: TensorViews) -> None:
    blocks = [block for region in holder.regions for block in _in_order(region)]
    for op in [op for block in blocks for op in block.ops]:
        if factors := plan.factors.get(op):
            model, b = plan.models[op], Rewriter.before(op, views)
            model.enter(b, views, factors)
            _rebuild_inside(op, plan, views)
            model.rebuild(b, views, factors)
        elif op.regions:
            _rebuild_inside(op, plan, views)
        elif isinstance(op, DimOp) and views.factors_of(op.source) and op.axis is not None:
            # Reading a size must not keep the flat form alive.
            b = Rewriter.before(op, views)
            b.replace(op, [b.index(views.size(b, op.source, op.axis))])


def _in_order(region: Region) -> Sequence[Block]:
    """The blocks that can run, each after those that define what it uses."""
    return reverse_postorder(region) if len(region.blocks) > 1 else region.blocks
