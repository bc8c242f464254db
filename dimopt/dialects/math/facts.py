"""Facts of math's integer results. On tensors, its ops only keep the shape."""

from __future__ import annotations

from dimopt.analysis import transfer
from dimopt.analysis.facts import Known
from dimopt.analysis.lattice import wrapped
from dimopt.analysis.progression import Progression
from dimopt.dialects.arith.facts import on_integers
from dimopt.dialects.math import ops


@on_integers(ops.AbsIOp)
def absolute(op: ops.AbsIOp, known: Known) -> None:
    known.derive(op.result, op.operands, transfer.absolute)


@on_integers(ops.CountLeadingZerosOp, ops.CountTrailingZerosOp, ops.CtPopOp)
def bit_count(op: ops.IntegerUnary, known: Known) -> None:
    width = known[op.result].width
    known.bound(op.result, wrapped(width, [Progression(0, width, 1)]))
