"""Affine maps on symbolic sizes."""

from __future__ import annotations

from functools import reduce

from dimopt.analysis.shapes import ShapeWalker, maximum, minimum
from dimopt.analysis.shapes.affine import evaluate_affine
from dimopt.dialects.affine import ops
from dimopt.ir import SHAPES


@SHAPES.model(ops.MapOp)
def apply(op: ops.MapOp, walker: ShapeWalker) -> None:
    inputs, split = [walker[value] for value in op.operands], op.map.dim_count
    if sizes := [evaluate_affine(expr, inputs[:split], inputs[split:]) for expr in op.map.results]:
        walker[op.result] = reduce(maximum if isinstance(op, ops.AffineMaxOp) else minimum, sizes)
