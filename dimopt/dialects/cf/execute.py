"""Branches and assertions at run time."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.cf.ops import AssertOp, BranchOp, CondBranchOp, SwitchOp
from dimopt.interp import FailedAssertion, Frame
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE, Block


@EXECUTE.model(AssertOp)
@lanewise
def assertion(op: AssertOp, frame: Frame) -> None:
    if frame.offender(~frame.defined(frame[op.arg], "a condition")) is not None:
        raise FailedAssertion(f"failed: {op.msg}")


@EXECUTE.model(BranchOp)
def branch(op: BranchOp, frame: Frame) -> tuple[Block, list[Any]]:
    return op.dest, frame.all(op.operands)


@EXECUTE.model(CondBranchOp)
def conditional_branch(op: CondBranchOp, frame: Frame) -> tuple[Block, list[Any]]:
    taken = 0 if frame.integer(op.condition, "a condition") else 1
    return op.successors[taken], frame.all(op.successor_operands(taken))


@EXECUTE.model(SwitchOp)
def switch(op: SwitchOp, frame: Frame) -> tuple[Block, list[Any]]:
    flag, cases = op.flag.type.signed(frame.integer(op.flag, "a case")), op.cases
    taken = cases.index(flag) + 1 if flag in cases else 0
    return op.successors[taken], frame.all(op.successor_operands(taken))
