"""Memref layouts as strides and an offset, and the layouts that views have. None is `?`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from dimopt.dialects.tensor.reshapes import Reassociation, static_product
from dimopt.ir import (
    AffineExpr,
    AffineMap,
    MemRefType,
    Mixed,
    Shape,
    StridedLayoutAttr,
    shape_of_mixed,
)
from dimopt.ir.affine import Binary, Const, Dim, fits_i64

Extent = int | None


def _times(a: Extent, b: Extent) -> Extent:
    if a == 0 or b == 0:
        return 0
    return a * b if a is not None and b is not None and fits_i64(a * b) else None


def _plus(a: Extent, b: Extent) -> Extent:
    return a + b if a is not None and b is not None and fits_i64(a + b) else None


def _nested_strides(shape: Shape, innermost: Extent) -> list[Extent]:
    strides = []
    for size in reversed(shape):
        strides.append(innermost)
        innermost = _times(innermost, size or None)
    return strides[::-1]


@cache
def strided_layout(type_: MemRefType) -> StridedLayoutAttr | None:
    """The layout as strides, however it is written; None if it is not a strided one."""
    layout = type_.layout
    if layout is None:
        return StridedLayoutAttr(_nested_strides(type_.shape, 1))
    if isinstance(layout, AffineMap) and len(layout.results) == 1:
        terms: dict[int | None, Extent] = {}
        if _gather_terms(layout.results[0], 1, terms):
            strides = [terms.get(axis, 0) for axis in range(type_.rank)]
            return StridedLayoutAttr(strides, terms.get(None, 0))
    return layout if isinstance(layout, StridedLayoutAttr) else None


def _gather_terms(expr: AffineExpr, factor: Extent, terms: dict[int | None, Extent]) -> bool:
    """Adds up each dim's factor, and the rest under None. False if it is not linear in the dims."""
    if isinstance(expr, Dim):
        terms[expr.position] = _plus(terms.get(expr.position, 0), factor)
    elif not expr.dims:
        terms[None] = _plus(terms.get(None, 0), _times(factor, _extent(expr)))
    elif isinstance(expr, Binary) and expr.operator == "+":
        return _gather_terms(expr.lhs, factor, terms) and _gather_terms(expr.rhs, factor, terms)
    elif isinstance(expr, Binary) and expr.operator == "*":
        term, scale = (expr.lhs, expr.rhs) if expr.lhs.dims else (expr.rhs, expr.lhs)
        return not scale.dims and _gather_terms(term, _times(factor, _extent(scale)), terms)
    else:
        return False
    return True


def _extent(expr: AffineExpr) -> Extent:
    return expr.value if isinstance(expr, Const) else None


def symbol_count(type_: MemRefType) -> int:
    """How many values an allocation needs to settle the layout."""
    if isinstance(layout := type_.layout, StridedLayoutAttr):
        return [*layout.strides, layout.offset].count(None)
    return layout.symbol_count if isinstance(layout, AffineMap) else 0


def subview_type(
    whole: MemRefType,
    offsets: Sequence[Mixed],
    sizes: Sequence[Mixed],
    strides: Sequence[Mixed],
    kept_axes: Sequence[int] | None = None,
) -> MemRefType:
    """The type of a slice of a strided memref, with all its axes or just `kept_axes`."""
    layout = strided_layout(whole)
    assert layout
    offset = layout.offset
    for start, stride in zip(shape_of_mixed(offsets), layout.strides, strict=True):
        offset = _plus(offset, _times(start, stride))
    shape, steps = shape_of_mixed(sizes), list(map(_times, shape_of_mixed(strides), layout.strides))
    kept = range(whole.rank) if kept_axes is None else kept_axes
    new_layout = StridedLayoutAttr([steps[axis] for axis in kept], offset)
    return MemRefType([shape[axis] for axis in kept], whole.element, new_layout, whole.space)


def _has_identity_layout(type_: MemRefType) -> bool:
    """As a map, `strided<[1]>` is the identity too."""
    return type_.layout is None or type_.layout is StridedLayoutAttr([1], 0)


def expanded_type(source: MemRefType, shape: Shape, reassociation: Reassociation) -> MemRefType:
    """The type of a strided memref with its axes split."""
    if _has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.space)
    layout = strided_layout(source)
    assert layout
    strides: list[Extent] = []
    for group, stride in zip(reassociation, layout.strides, strict=True):
        strides += _nested_strides(tuple(shape[axis] for axis in group), stride)
    new_layout = StridedLayoutAttr(strides or [1] * len(shape), layout.offset)
    return MemRefType(shape, source.element, new_layout, source.space)


def collapsed_type(source: MemRefType, reassociation: Reassociation) -> MemRefType | None:
    """The type of a strided memref with its axes merged; None if a group is known to have gaps."""
    shape = [static_product([source.shape[axis] for axis in group]) for group in reassociation]
    if _has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.space)
    layout = strided_layout(source)
    assert layout
    strides = []
    for group in reassociation:
        axes = list(group)
        while len(axes) > 1 and source.shape[axes[-1]] == 1:
            axes.pop()
        # A `?` may turn out to be 1, and then the next axis out sets the stride.
        is_settled = len(axes) == 1 or source.shape[axes[-1]] is not None
        strides.append(layout.strides[axes[-1]] if is_settled else None)
        dense = _nested_strides(tuple(source.shape[axis] for axis in axes), strides[-1])
        for axis, wanted in zip(axes, dense, strict=True):
            stride = layout.strides[axis]
            if source.shape[axis] != 1 and None not in (stride, wanted) and stride != wanted:
                return None
    return MemRefType(
        shape, source.element, StridedLayoutAttr(strides, layout.offset), source.space
    )
