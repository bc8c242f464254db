"""Simplifications of shapes."""

from __future__ import annotations

from dimopt.dialects.shapex.ops import (
    ConstRankedShapeOp,
    GetRankedShapeOp,
    MakeRankedShapeOp,
    RankedDimOp,
    RankedDimsOp,
    TieShapeOp,
    known_sizes,
)
from dimopt.ir import FOLD, IntegerAttr
from dimopt.rewrite import Folded, Miss, Outcome, Rewriter, pattern


@FOLD.model(RankedDimOp)
def known_dim(op: RankedDimOp) -> Folded:
    """<[2,?]>[0] -> 2, and make_ranked_shape(n)[1] -> n."""
    size = known_sizes(op.shape)[op.index]
    return IntegerAttr(size, op.result.type) if isinstance(size, int) else size


@pattern(RankedDimsOp)
def one_dim_at_a_time(op: RankedDimsOp, rewriter: Rewriter) -> Outcome:
    """ranked_dims(s) -> s[0], s[1], ..."""
    return [
        rewriter.value(RankedDimOp.create(shape=op.shape, index=size.index, result=size.type))
        for size in op.sizes
    ]


@FOLD.model(MakeRankedShapeOp)
def shape_from_its_own_dims(op: MakeRankedShapeOp) -> Folded:
    """make_ranked_shape(s[0], s[1]) -> s."""
    sources = set()
    for axis, size in zip(op.shape.type.dynamic_axes, op.dynamic_dimensions, strict=True):
        if not isinstance(size.op, RankedDimOp) or size.op.index != axis or size.type.width < 64:
            return None
        sources.add(size.op.shape)
    return sources.pop() if len(sources) == 1 else None


@FOLD.model(GetRankedShapeOp)
def shape_of_tie(op: GetRankedShapeOp) -> Folded:
    """get_ranked_shape(tie_shape(x, s)) -> s."""
    return op.operand.op.shape if isinstance(op.operand.op, TieShapeOp) else None


@pattern(GetRankedShapeOp, MakeRankedShapeOp)
def static_shape(op: GetRankedShapeOp | MakeRankedShapeOp, rewriter: Rewriter) -> Outcome:
    """A shape with no `?` -> const_ranked_shape."""
    if op.shape.type.dynamic_axes:
        return Miss("{} is not static", op.shape.type)
    return ConstRankedShapeOp.create(result=op.shape.type)


@FOLD.model(TieShapeOp)
def idle_tie(op: TieShapeOp) -> Folded:
    """tie(x, s) -> x when x is static, or is already tied to s."""
    inner = op.operand.op
    is_repeated = isinstance(inner, TieShapeOp) and inner.shape is op.shape
    return op.operand if is_repeated or not op.operand.type.dynamic_axes else None
