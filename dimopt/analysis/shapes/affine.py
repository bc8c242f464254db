"""Affine expressions of symbolic sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from dimopt.analysis.shapes.operators import ceildiv, floordiv, mod
from dimopt.analysis.shapes.size import Size
from dimopt.ir.affine import AffineExpr, Binary, Const, Dim, Symbol

_OPERATORS: dict[str, Callable[[Size, Size], Size]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": floordiv,
    "ceildiv": ceildiv,
    "mod": mod,
}


def evaluate_affine(expr: AffineExpr, dims: Sequence[Size], symbols: Sequence[Size]) -> Size:
    if isinstance(expr, Binary):
        lhs, rhs = (evaluate_affine(side, dims, symbols) for side in (expr.lhs, expr.rhs))
        return _OPERATORS[expr.operator](lhs, rhs)
    if isinstance(expr, Const):
        return Size.of(expr.value)
    assert isinstance(expr, Dim | Symbol)
    return (dims if isinstance(expr, Dim) else symbols)[expr.position]
