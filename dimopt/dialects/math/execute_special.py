"""The float functions that numpy lacks, on whole arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from dimopt.interp import Array
from dimopt.interp.dtypes import round_to

_POINTS_PER_UNIT = 256
_LAST_POINT = 28  # From here on erfc is zero even in f64.
_TERMS = 10
# Between these powers of two, no partial product of an f64 overflows or loses bits.
_SAFE_EXPONENT = 400


@cache
def _taylor_table(function: Callable[[float], float]) -> list[Array]:
    """The coefficients of erf or erfc about each point of a grid, lowest order first."""
    points = np.arange(_LAST_POINT * _POINTS_PER_UNIT + 1) / _POINTS_PER_UNIT
    slope = np.exp(-points * points) * 2 / math.sqrt(math.pi)
    rows = [np.array([*map(function, points.tolist())]), slope if function is math.erf else -slope]
    for n in range(_TERMS - 2):  # From f'' = -2 x f'.
        rows.append(-2 * (points * (n + 1) * rows[-1] + n * rows[-2]) / ((n + 1) * (n + 2)))
    return rows


def _of_magnitude(function: Callable[[float], float], x: Array) -> Array:
    size = np.fmin(np.abs(x), _LAST_POINT)
    point = np.rint(size * _POINTS_PER_UNIT).astype(np.intp)
    offset = size - point.astype(size.dtype) / _POINTS_PER_UNIT
    rows = _taylor_table(function)[: 5 if x.itemsize == 4 else _TERMS]
    total = rows[-1][point]
    for row in reversed(rows[:-1]):
        total = total * offset + row[point]
    return np.where(np.isnan(x), x, total)


def erf(x: Array) -> Any:
    return np.copysign(_of_magnitude(math.erf, x), x)


def erfc(x: Array) -> Array:
    tail = _of_magnitude(math.erfc, x)
    return np.where(x < 0, 2 - tail, tail)


def round_half_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _sum_to_odd(a: Array, b: Array) -> Array:
    """The sum with its last bit set if it is inexact, so that it may be rounded again."""
    total, lost = _two_sum(a, b)
    is_even = np.asarray(total).view(np.uint64) & 1 == 0
    is_inexact = np.isfinite(lost) & (lost != 0)
    return np.where(is_even & is_inexact, np.nextafter(total, lost * np.inf), total)


def _halves(x: Array) -> tuple[Array, Array]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def fused_multiply_add(a: Array, b: Array, c: Array) -> Array:
    x, y, z = (operand.astype(float) for operand in (a, b, c))
    product = x * y
    if a.itemsize < 8:  # The product is exact.
        return round_to(_sum_to_odd(product, z), a.dtype)
    (x_high, x_low), (y_high, y_low) = _halves(x), _halves(y)
    product_lost = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low
    total, sum_lost = _two_sum(z, product)
    correction = _sum_to_odd(sum_lost, product_lost)
    result = np.where(np.isfinite(correction) & (correction != 0), total + correction, total)
    x, y, z = np.broadcast_arrays(x, y, z)
    is_extreme = np.any([np.abs(np.frexp(each)[1]) > _SAFE_EXPONENT for each in (x, y, z)], axis=0)
    at = is_extreme & np.isfinite(x) & np.isfinite(y) & (x != 0) & (y != 0)
    result[at] = [*map(_exact_multiply_add, x[at], y[at], z[at])]
    return result


def _exact_multiply_add(x: float, y: float, z: float) -> float:
    if not math.isfinite(z):
        return z
    exact = Fraction(x) * Fraction(y) + Fraction(z)
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf
