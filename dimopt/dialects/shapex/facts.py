"""A ranked shape has axes as a tensor has."""

from __future__ import annotations

from dimopt.analysis.facts import Known, Term, is_tracked
from dimopt.analysis.lattice import INDEX_WIDTH
from dimopt.dialects.shapex import ops
from dimopt.dialects.tensor.facts import is_size
from dimopt.ir import FACTS, Value


def _sizes(shape: Value[ops.RankedShapeType]) -> list[Term]:
    return [(shape, axis) if size is None else size for axis, size in enumerate(shape.type.shape)]


@FACTS.model(ops.MakeRankedShapeOp)
def make(op: ops.MakeRankedShapeOp, known: Known) -> None:
    for axis, size in zip(op.shape.type.dynamic_axes, op.dynamic_dimensions, strict=True):
        is_size(known, (op.shape, axis), size)


@FACTS.model(ops.GetRankedShapeOp, ops.TieShapeOp)
def shape_of(op: ops.GetRankedShapeOp | ops.TieShapeOp, known: Known) -> None:
    known.has_sizes(op.operand, _sizes(op.shape))
    known.same_shape((op.operand, *op.results))


@FACTS.model(ops.RankedDimOp, ops.RankedDimsOp)
def read(op: ops.RankedDimOp | ops.RankedDimsOp, known: Known) -> None:
    sizes = _sizes(op.shape)[op.index if isinstance(op, ops.RankedDimOp) else 0 :]
    for result, size in zip(op.results, sizes, strict=False):
        if is_tracked(result.type) and known[result].width == INDEX_WIDTH:
            known.equal(result, size)
