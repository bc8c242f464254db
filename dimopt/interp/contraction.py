"""Sums and sums of products over some axes of arrays that have one axis for each loop."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import prod

import numpy as np

from dimopt.interp.dtypes import Array

# From this many sums on, a Python loop over the terms is quicker than `ufunc.accumulate`.
_WIDE = 256


def terms_first(array: Array, axes: Collection[int]) -> Array:
    """With a leading axis that runs through `axes` in order, and size 1 in their places."""
    kept = [1 if axis in axes else size for axis, size in enumerate(array.shape)]
    moved = np.moveaxis(array, sorted(axes), range(len(axes)))
    return moved.reshape(prod(array.shape[axis] for axis in axes), *kept)


def fold_in_order(ufunc: np.ufunc, start: Array, array: Array, axes: Collection[int]) -> Array:
    """`((start . a0) . a1) . ...`, rounded at each step."""
    terms = terms_first(array, axes)
    total = np.broadcast_to(start, terms.shape[1:]).copy()
    if total.size < _WIDE:
        return np.asarray(ufunc.accumulate(np.concatenate([total[None], terms]))[-1])
    for term in terms:
        ufunc(total, term, out=total)
    return total


def contract_in_order(start: Array, x: Array, y: Array, axes: Collection[int]) -> Array:
    """`start` plus each product in turn. Both factors must span `axes`."""
    lefts, rights = (np.ascontiguousarray(terms_first(factor, axes)) for factor in (x, y))
    shape = np.broadcast_shapes(start.shape, lefts.shape[1:], rights.shape[1:])
    total = np.broadcast_to(start, shape).copy()
    product = np.empty_like(total)
    for left, right in zip(lefts, rights, strict=True):
        np.add(total, np.multiply(left, right, out=product), out=total)
    return total


def contract(x: Array, y: Array, axes: Collection[int]) -> Array:
    """The sum of `x * y` over `axes`, which both span, as one matrix product."""
    summed = sorted(axes)
    batch: list[int] = []
    rows: list[int] = []
    columns: list[int] = []
    for axis in range(x.ndim):
        if axis not in axes:
            group = columns if x.shape[axis] == 1 else rows if y.shape[axis] == 1 else batch
            group.append(axis)
    left = _matrices(x, batch, rows, summed, columns)
    right = _matrices(y, batch, summed, columns, rows)
    sizes = [x.shape[axis] for axis in batch + rows] + [y.shape[axis] for axis in columns]
    result = np.matmul(left, right).reshape(sizes + [1] * len(summed))
    return np.asarray(result.transpose(np.argsort(batch + rows + columns + summed).tolist()))


def _matrices(array: Array, *groups: Sequence[int]) -> Array:
    """A stack of matrices, from groups of axes: batch, rows, columns, and the unused."""
    sizes = [prod(array.shape[axis] for axis in group) for group in groups[:3]]
    stack = array.transpose([axis for group in groups for axis in group]).reshape(sizes)
    _, row_stride, column_stride = stack.strides
    smaller, larger = sorted((row_stride, column_stride))
    suits_blas = smaller == array.itemsize and larger > smaller
    return stack if suits_blas else np.ascontiguousarray(stack)


def contract_integers(x: Array, y: Array, axes: Collection[int]) -> Array:
    """The same modulo 2^64, through floats where those are sure to be exact."""
    bound = prod(x.shape[axis] for axis in axes)
    for factor in (x, y):
        bound *= max(-int(factor.min()), int(factor.max()))
    dtype = np.float32 if bound < 1 << 24 else np.float64 if bound < 1 << 53 else np.int64
    return contract(x.astype(dtype), y.astype(dtype), axes).astype(np.int64)
