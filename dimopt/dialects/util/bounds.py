"""An assumption gives back its operands. What it says of their ranges comes from the facts."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.ir import Operation
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(AssumeIntOp)
def same_as_operand(op: Operation, it: Quantity, known: Constraints) -> None:
    known.define(known[op.operands[it.value.index]])
