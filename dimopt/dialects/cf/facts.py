"""What a branch or an assertion says of its condition."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.dialects.cf.ops import AssertOp, CondBranchOp
from dimopt.ir import FACTS


@FACTS.model(AssertOp)
def assertion(op: AssertOp, known: Known) -> None:
    """The condition holds after the assertion, and not before: failing is not undefined."""
    known.later(lambda: known.holds(op.arg))


@FACTS.model(CondBranchOp)
def two_way_branch(op: CondBranchOp, known: Known) -> None:
    known.branches_on(op.condition)
