"""What a branch or an assertion reveals."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_entry, on_exit
from dimopt.dialects.cf.ops import AssertOp, BranchOp, CondBranchOp, SwitchOp
from dimopt.ir import Block, BranchLike
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(BranchOp, CondBranchOp, SwitchOp)
def block_argument(op: BranchLike, it: Quantity, known: Constraints) -> None:
    """A block with one way in gets what that branch passes."""
    passed = op.successor_operands(op.successors.index(it.value.block))
    known.define(known.like(passed[it.value.index]))


@on_entry(CondBranchOp)
def branch_taken(op: CondBranchOp, block: Block, known: Constraints) -> None:
    known.add(known.holds(op.condition, block is op.true_dest))


@on_entry(SwitchOp)
def case_taken(op: SwitchOp, block: Block, known: Constraints) -> None:
    for case, destination in zip(op.cases, op.case_dests, strict=True):
        if block is destination:
            known.add(known[op.flag].equals(case))
        elif block is op.default_dest:
            known.deny(known[op.flag].equals(case))


@on_exit(AssertOp)
def assertion_passed(op: AssertOp, known: Constraints) -> None:
    known.add(known.holds(op.arg))
