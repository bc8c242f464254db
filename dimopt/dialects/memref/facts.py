"""The sizes of memrefs, which follow the same rules as those of tensors."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.dialects.memref import ops, views
from dimopt.dialects.tensor.facts import cast, dim, rank, regroup, sized_results
from dimopt.ir import FACTS

FACTS.model(ops.AllocLike, views.SubViewOp, views.AssumeAlignmentOp)(sized_results)
FACTS.model(ops.DimOp)(dim)
FACTS.model(ops.RankOp)(rank)
FACTS.model(views.CastOp)(cast)
FACTS.model(views.ExpandShapeOp, views.CollapseShapeOp)(regroup)


@FACTS.model(ops.CopyOp)
def copy(op: ops.CopyOp, known: Known) -> None:
    known.same_shape(op.operands)
