"""A memref's layout as strides and an offset, however it is written. None is `?`."""

from __future__ import annotations

from functools import cache

from dimopt.ir.affine import AffineExpr, Binary, Const, Dim, fits_i64
from dimopt.ir.affine_map import AffineMap
from dimopt.ir.attributes import StridedLayoutAttr
from dimopt.ir.types import MemRefType, Shape

Extent = int | None


def times(a: Extent, b: Extent) -> Extent:
    if a == 0 or b == 0:
        return 0
    return a * b if a is not None and b is not None and fits_i64(a * b) else None


def plus(a: Extent, b: Extent) -> Extent:
    return a + b if a is not None and b is not None and fits_i64(a + b) else None


def nested_strides(shape: Shape, innermost: Extent) -> list[Extent]:
    strides = []
    for size in reversed(shape):
        strides.append(innermost)
        innermost = times(innermost, size or None)
    return strides[::-1]


@cache
def strided_layout(type_: MemRefType) -> StridedLayoutAttr | None:
    """The layout as strides, however it is written; None if it is not a strided one."""
    layout = type_.layout
    if layout is None:
        return StridedLayoutAttr(nested_strides(type_.shape, 1))
    if isinstance(layout, AffineMap) and len(layout.results) == 1:
        terms: dict[int | None, Extent] = {}
        if _gather_terms(layout.results[0], 1, terms):
            strides = [terms.get(axis, 0) for axis in range(type_.rank)]
            return StridedLayoutAttr(strides, terms.get(None, 0))
    return layout if isinstance(layout, StridedLayoutAttr) else None


def _gather_terms(expr: AffineExpr, factor: Extent, terms: dict[int | None, Extent]) -> bool:
    """Adds up each dim's factor, and the rest under None. False if it is not linear in the dims."""
    if isinstance(expr, Dim):
        terms[expr.position] = plus(terms.get(expr.position, 0), factor)
    elif not expr.dims:
        terms[None] = plus(terms.get(None, 0), times(factor, _extent(expr)))
    elif isinstance(expr, Binary) and expr.operator == "+":
        return _gather_terms(expr.lhs, factor, terms) and _gather_terms(expr.rhs, factor, terms)
    elif isinstance(expr, Binary) and expr.operator == "*":
        term, scale = (expr.lhs, expr.rhs) if expr.lhs.dims else (expr.rhs, expr.lhs)
        return not scale.dims and _gather_terms(term, times(factor, _extent(scale)), terms)
    else:
        return False
    return True


def _extent(expr: AffineExpr) -> Extent:
    return expr.value if isinstance(expr, Const) else None
