"""The index ops fold as their counterparts in arith do, unless the width of an index matters."""

from __future__ import annotations

from dimopt.dialects.index import ops
from dimopt.ir import FOLD, constant_int
from dimopt.rewrite import Folded, fold

# The low 32 bits of these results follow from the low 32 bits of the operands.
_MODULAR = (ops.AddOp, ops.SubOp, ops.MulOp, ops.AndOp, ops.OrOp, ops.XOrOp)
_SHIFTS = (ops.ShlOp, ops.ShrSOp, ops.ShrUOp)


def _is_same_at_32_bits(op: ops.ArithAlias) -> bool:
    constants = [constant_int(operand) or 0 for operand in op.operands]
    if isinstance(op, _SHIFTS) and constants[1] >= 32:
        return False
    return isinstance(op, _MODULAR) or all(0 <= each < 1 << 31 for each in constants)


@FOLD.model(ops.ArithAlias)
def as_arith(op: ops.ArithAlias) -> Folded:
    return fold(op.as_arith()) if _is_same_at_32_bits(op) else None
