"""Poison at run time: a value with no defined element."""

from __future__ import annotations

from dimopt.dialects.ub.ops import PoisonOp, UnreachableOp
from dimopt.interp import Frame, Tensor, Trap
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE


@EXECUTE.model(PoisonOp)
@lanewise
def poison(op: PoisonOp, frame: Frame) -> Tensor:
    blank = frame.machine.zero(op.result.type)
    return Tensor.poison(blank.shape, blank.dtype)


@EXECUTE.model(UnreachableOp)
def unreachable(op: UnreachableOp, frame: Frame) -> None:
    raise Trap("is reached")
