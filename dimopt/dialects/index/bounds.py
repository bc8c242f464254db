"""The linear relations of the index ops are those of their counterparts in arith."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_condition
from dimopt.analysis.bounds.rules import models_of
from dimopt.dialects.index.ops import ArithAlias, CmpOp
from dimopt.ir import BOUNDS


@BOUNDS.model(ArithAlias)
def as_arith(op: ArithAlias, it: Quantity, known: Constraints) -> None:
    view = op.as_arith()
    for model in models_of(view):
        model(view, it, known)


@on_condition(CmpOp)
def comparison(op: CmpOp, truth: bool, known: Constraints) -> None:
    view = op.as_arith()
    for model in models_of(view, on_condition):
        model(view, truth, known)
