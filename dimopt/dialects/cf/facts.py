"""What a branch or an assertion says of its condition."""

from __future__ import annotations

from dimopt.analysis.facts import Known, may_stop
from dimopt.dialects.cf.ops import AssertOp, CondBranchOp
from dimopt.ir import FACTS


@FACTS.model(AssertOp)
@may_stop
def assertion(op: AssertOp, known: Known) -> None:
    """The condition holds after the assertion, and not before: failing is not undefined."""
    known.later(lambda: known.holds(op.arg))


@FACTS.model(CondBranchOp)
def two_way_branch(op: CondBranchOp, known: Known) -> None:
    known.conditions[op] = op.condition
