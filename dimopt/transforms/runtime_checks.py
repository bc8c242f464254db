"""Builds checks that stop the compiled program with a message."""

from __future__ import annotations

from dimopt.dialects.arith.ops import CmpIOp, SelectOp
from dimopt.dialects.cf.ops import AssertOp
from dimopt.dialects.scf.ops import ForOp, IfOp, IndexSwitchOp, WhileOp
from dimopt.dialects.util.functions import FuncOp, InitializerOp
from dimopt.dialects.util.status import INVALID_ARGUMENT, OK, StatusCheckOkOp
from dimopt.ir import I32, Block, OpFoldResult, Value
from dimopt.rewrite import Builder


def require(builder: Builder, condition: Value, message: str) -> None:
    """Stops the run with `message` unless the `i1` is true. The analyses know it from there on.

    IREE strips `cf.assert` at -O2 and above, so its functions get a status check instead.
    """
    if not _is_iree_host_code(builder.block):
        builder.insert(AssertOp.create(arg=condition, msg=message))
        return
    ok, failure = builder.constant(OK, I32), builder.constant(INVALID_ARGUMENT, I32)
    status = SelectOp.create(condition=condition, true_value=ok, false_value=failure, result=I32)
    builder.insert(StatusCheckOkOp.create(status=builder.insert(status).result, message=message))


def _is_iree_host_code(block: Block) -> bool:
    """A status cannot be checked in a dispatch, or in the body of an op that becomes one."""
    holder = block.owner
    while isinstance(holder, IfOp | IndexSwitchOp | ForOp | WhileOp) and holder.parent:
        holder = holder.parent.owner
    return isinstance(holder, FuncOp | InitializerOp)


def require_comparison(
    builder: Builder, predicate: str, lhs: Value, rhs: OpFoldResult, message: str
) -> None:
    """`require`s an `arith.cmpi` of an integer with another, or with a number."""
    rhs = builder.constant(rhs, lhs.type) if isinstance(rhs, int) else rhs
    comparison = builder.insert(CmpIOp.create(predicate=predicate, lhs=lhs, rhs=rhs))
    require(builder, comparison.result, message)
