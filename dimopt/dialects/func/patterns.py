"""Patterns of the func dialect."""

from __future__ import annotations

from dimopt.dialects.func.ops import CallIndirectOp, CallOp, ConstantOp
from dimopt.rewrite import Miss, Outcome, Rewriter, pattern


@pattern(CallIndirectOp)
def known_callee(op: CallIndirectOp, rewriter: Rewriter) -> Outcome:
    """call_indirect(constant @f, x) -> call @f(x)."""
    if not isinstance(function := op.callee.op, ConstantOp):
        return Miss("the callee is not a func.constant")
    call = CallOp(op.arguments, op.result_types, dict(op.attributes))
    call.update(callee=function.value)
    return call
