"""The sizes of memrefs, which follow the same rules as those of tensors."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.memref import ops, views
from dimopt.dialects.memref.strided import MetadataLike
from dimopt.dialects.scf.facts import run_once
from dimopt.dialects.tensor.facts import (
    cast,
    dim,
    keeps_element_count,
    rank,
    regroup,
)
from dimopt.ir import FACTS

FACTS.model(ops.AllocLike, views.SubViewOp, views.AssumeAlignmentOp)(sized_results)
FACTS.model(ops.ReallocOp, ops.ReinterpretCastOp, ops.ViewOp, ops.TransposeOp)(sized_results)
FACTS.model(ops.AllocaScopeOp)(run_once)
FACTS.model(ops.DimOp)(dim)
FACTS.model(ops.RankOp)(rank)
FACTS.model(views.CastOp, ops.MemorySpaceCastOp)(cast)
FACTS.model(views.ExpandShapeOp, views.CollapseShapeOp)(regroup)


@FACTS.model(ops.CopyOp)
def copy(op: ops.CopyOp, known: Known) -> None:
    known.same_shape(op.operands)


@FACTS.model(ops.ReshapeOp)
def reshape(op: ops.ReshapeOp, known: Known) -> None:
    keeps_element_count(known, op.source, op.result)


@FACTS.model(MetadataLike)
def metadata(op: MetadataLike, known: Known) -> None:
    known.has_sizes(op.source, op.sizes)
    for value, number in op.static_layout().items():
        known.equal(value, number)
