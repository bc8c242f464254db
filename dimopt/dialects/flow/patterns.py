"""Simplifications of `flow`. None of them drops a tie that says something."""

from __future__ import annotations

from dimopt.dialects.flow.ops import (
    DispatchTieShapeOp,
    TensorBitCastOp,
    TensorReshapeOp,
    TensorTieShapeOp,
)
from dimopt.dialects.util.dims import ReinterpretOp
from dimopt.ir import FOLD
from dimopt.rewrite import Folded, Miss, Outcome, Rewriter, pattern


@FOLD.model(TensorTieShapeOp, DispatchTieShapeOp)
def idle_tie(op: TensorTieShapeOp | DispatchTieShapeOp) -> Folded:
    """tie(x){} -> x, and tie(tie(x){n}){n} -> tie(x){n}."""
    inner = op.operand.op
    is_repeated = isinstance(inner, type(op)) and inner.dynamic_dims == op.dynamic_dims
    return op.operand if is_repeated or not op.dynamic_dims else None


@FOLD.model(TensorReshapeOp, TensorBitCastOp)
def to_same_static_type(op: ReinterpretOp) -> Folded:
    """reshape(x) -> x when both have one static type."""
    return None if op.result_dims else op.source


@pattern(TensorReshapeOp)
def reshape_of_reshape(op: TensorReshapeOp, rewriter: Rewriter) -> Outcome:
    """reshape(reshape(x)) -> reshape(x)."""
    inner = op.source.op
    if not isinstance(inner, TensorReshapeOp):
        return Miss("the source is not a reshape")
    return TensorReshapeOp.create(
        source=inner.source,
        source_dims=inner.source_dims,
        result_dims=op.result_dims,
        result=op.result.type,
    )
