"""The promised model. Nothing imports this file until something tries to fold the op."""

from dimopt.ir import FOLD, constant_int
from dimopt.rewrite import Folded
from saturate.ops import AddOp


@FOLD.model(AddOp)
def plus_zero(op: AddOp) -> Folded:
    """x + 0 -> x"""
    return op.lhs if constant_int(op.rhs) == 0 else None
