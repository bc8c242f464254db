"""Folds of the complex dialect."""

from __future__ import annotations

from dimopt.dialects.complex import ops
from dimopt.ir import FOLD
from dimopt.rewrite import Folded


@FOLD.model(ops.ReOp, ops.ImOp)
def known_part(op: ops.RealValued) -> Folded:
    """re(create(a, b)) -> a, im(constant [a, b]) -> b"""
    source, part = op.operand.op, isinstance(op, ops.ImOp)
    if isinstance(source, ops.ConstantOp):
        return source.value.items[part]
    return source.operands[part] if isinstance(source, ops.CreateOp) else None
