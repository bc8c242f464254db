"""Builds index arithmetic for passes. In each expression, `Dim(i)` means `operands[i]`.

The result is a number or an existing value where possible, and otherwise an op in normal form.
"""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine.compose import (
    Applied,
    normalize,
    normalize_extremum,
    with_factors_as_symbols,
)
from dimopt.dialects.affine.expand import expand, extremum
from dimopt.dialects.affine.ops import AffineApplyOp, AffineMaxOp, AffineMinOp, MapOp
from dimopt.ir import AffineExpr, OpFoldResult
from dimopt.rewrite import Builder


def apply(builder: Builder, expr: AffineExpr, operands: Sequence[OpFoldResult]) -> OpFoldResult:
    applied = normalize(Applied.of_mixed([expr], operands), builder.block)
    return emit(builder, AffineApplyOp, applied)


def minimum(
    builder: Builder, exprs: Sequence[AffineExpr], operands: Sequence[OpFoldResult]
) -> OpFoldResult:
    applied = normalize_extremum(AffineMinOp, Applied.of_mixed(exprs, operands), builder.block, 1)
    return emit(builder, AffineMinOp, applied)


def maximum(
    builder: Builder, exprs: Sequence[AffineExpr], operands: Sequence[OpFoldResult]
) -> OpFoldResult:
    applied = normalize_extremum(AffineMaxOp, Applied.of_mixed(exprs, operands), builder.block, -1)
    return emit(builder, AffineMaxOp, applied)


def emit(builder: Builder, kind: type[MapOp], applied: Applied) -> OpFoldResult:
    """The plainest IR for `kind` of these expressions. What no affine map can say is arith."""
    if len(applied.exprs) == 1:
        kind = AffineApplyOp
        if (plain := applied.value_of(applied.exprs[0])) is not None:
            return plain
    if not applied.is_writable:
        applied = with_factors_as_symbols(applied, builder.block)
    if not applied.is_writable:
        return extremum(builder, expand(builder, applied), 1 if kind is AffineMinOp else -1)
    return builder.insert(kind.create(map=applied.map, map_operands=applied.inputs)).result
