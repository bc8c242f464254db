"""The index ops compute the same symbolic sizes as their counterparts in arith."""

from __future__ import annotations

from dimopt.analysis.shapes import ShapeWalker
from dimopt.dialects.index.ops import ArithAlias
from dimopt.ir import SHAPES


@SHAPES.model(ArithAlias)
def as_arith(op: ArithAlias, walker: ShapeWalker) -> None:
    view = op.as_arith()
    if model := SHAPES.of(view):
        model(view, walker)
