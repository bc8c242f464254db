"""The facts of the index ops are those of their counterparts in arith."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.dialects.index.ops import ArithAlias
from dimopt.ir import FACTS


@FACTS.model(ArithAlias)
def as_arith(op: ArithAlias, known: Known) -> None:
    view = op.as_arith()
    if model := FACTS.of(view):
        model(view, known)
