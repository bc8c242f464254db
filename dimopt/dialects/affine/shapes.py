"""Affine maps on symbolic sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce

from dimopt.analysis.shapes import ShapeWalker, Size, ceildiv, floordiv, maximum, minimum, mod
from dimopt.dialects.affine import ops
from dimopt.ir import SHAPES, AffineExpr
from dimopt.ir.affine import Binary, Const, Dim, Symbol

_OPERATORS: dict[str, Callable[[Size, Size], Size]] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": floordiv,
    "ceildiv": ceildiv,
    "mod": mod,
}


def _evaluate(expr: AffineExpr, dims: Sequence[Size], symbols: Sequence[Size]) -> Size:
    if isinstance(expr, Binary):
        lhs, rhs = (_evaluate(side, dims, symbols) for side in (expr.lhs, expr.rhs))
        return _OPERATORS[expr.operator](lhs, rhs)
    if isinstance(expr, Const):
        return Size.of(expr.value)
    assert isinstance(expr, Dim | Symbol)
    return (dims if isinstance(expr, Dim) else symbols)[expr.position]


@SHAPES.model(ops.MapOp)
def apply(op: ops.MapOp, walker: ShapeWalker) -> None:
    inputs, split = [walker[value] for value in op.operands], op.map.dim_count
    if sizes := [_evaluate(expr, inputs[:split], inputs[split:]) for expr in op.map.results]:
        walker[op.result] = reduce(maximum if isinstance(op, ops.AffineMaxOp) else minimum, sizes)
