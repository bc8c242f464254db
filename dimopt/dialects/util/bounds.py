"""Assumptions and status checks. The ranges that an assumption states come from the facts."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_exit
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.dialects.util.status import OK, StatusCheckOkOp
from dimopt.ir import Operation
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(AssumeIntOp)
def same_as_operand(op: Operation, it: Quantity, known: Constraints) -> None:
    known.define(known[op.operands[it.value.index]])


@on_exit(StatusCheckOkOp)
def check_passed(op: StatusCheckOkOp, known: Constraints) -> None:
    known.add(known.holds(op.condition) if op.condition else known[op.status].equals(OK))
