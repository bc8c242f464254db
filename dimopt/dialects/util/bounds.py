"""Assumptions, status checks and the grid of workgroups."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_exit
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.dialects.util.status import OK, StatusCheckOkOp
from dimopt.dialects.util.workgroups import WorkgroupQuery
from dimopt.ir import Operation
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(AssumeIntOp)
def same_as_operand(op: Operation, it: Quantity, known: Constraints) -> None:
    """What an assumption says of ranges comes from the facts."""
    known.define(known[op.operands[it.value.index]])


@on_exit(StatusCheckOkOp)
def check_passed(op: StatusCheckOkOp, known: Constraints) -> None:
    known.add(known.holds(op.condition) if op.condition else known[op.status].equals(OK))


@BOUNDS.model(WorkgroupQuery)
def workgroup(op: WorkgroupQuery, it: Quantity, known: Constraints) -> None:
    """A workgroup's id is below their count."""
    position, count, this = (
        known.bounds.ambient(quantity, op.dimension)
        for quantity in ("workgroup_id", "workgroup_count", op.quantity)
    )
    known.add(position >= 0, position < count)
    known.define(this)
