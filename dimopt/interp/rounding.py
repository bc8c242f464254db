"""Rounding modes other than the usual one, by correcting the nearest result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from dimopt.interp.dtypes import Array, DType, round_to


def _fractions(numbers: Any) -> Any:
    from fractions import Fraction  # Slow to import.

    convert = np.frompyfunc(lambda x: Fraction(x) if np.isfinite(x) else x, 1, 1)
    return np.asarray(convert(np.asarray(numbers).astype(float)), object)


def round_with_mode(exact: Array, nearest: Array, mode: str) -> Array:
    """`exact`, of f64 or of fractions, rounded to the type of `nearest`."""
    if nearest.itemsize == 1:
        return _round_by_table(exact, nearest, mode)
    bits = nearest.view(f"u{nearest.itemsize}")
    wanted, found = np.abs(exact), np.abs(nearest.astype(float))
    if mode == "to_nearest_away":
        ends = found, np.abs(np.asarray(bits + 1).view(nearest.dtype).astype(float))
        below, above = map(_fractions, ends) if exact.dtype == object else ends
        goes_out, goes_in = np.asarray(below + above == 2 * wanted), np.asarray(False)
    else:
        goes_out = _rounds_outward(exact, mode)
        goes_in = ~goes_out
    # The bits of a float count its distance from zero.
    corrected = bits + (goes_out & (found < wanted)) - (goes_in & (found > wanted))
    return np.asarray(corrected, bits.dtype).view(nearest.dtype)


def _rounds_outward(exact: Array, mode: str) -> Array:
    return np.asarray((exact < 0 if mode == "downward" else exact > 0) & (mode != "toward_zero"))


@cache
def _magnitudes(dtype: DType) -> Array:
    """The finite ones of a type of at most 8 bits, in order, and then the first that overflows."""
    values = np.arange(256, dtype=np.uint8).view(dtype).astype(float)
    finite = np.unique(np.abs(values[np.isfinite(values)]))
    spacing = finite[-1] - finite[-2] if finite[0] == 0 else finite[-1]
    return np.append(finite, finite[-1] + spacing)


def _round_by_table(exact: Array, nearest: Array, mode: str) -> Array:
    """These types may have no -0, no infinity or no NaN, so their bits cannot just be stepped."""
    table, wanted = _magnitudes(nearest.dtype), np.asarray(np.abs(exact))
    place = np.searchsorted(table.astype(exact.dtype), wanted, "right")
    place = np.clip(place, 1, table.size - 1)
    below, above = table[place - 1], table[place]
    if mode == "to_nearest_away":
        goes_out = np.asarray(2 * wanted >= below + above)
    else:
        goes_out = _rounds_outward(exact, mode) & (wanted > below)
    wide = exact.astype(float)
    rounded = round_to(np.copysign(np.where(goes_out, above, below), wide), nearest.dtype)
    return np.where(np.isfinite(wide) & (wide != 0), rounded, nearest)


def round_exact_result(
    function: Callable[..., Any], operands: Sequence[Array], nearest: Array, mode: str
) -> Array:
    """`function` of the operands, worked out in fractions. Infinities and zeros are exact as is."""
    wide = np.broadcast_arrays(*(operand.astype(float) for operand in operands))
    is_plain = np.all([np.isfinite(each) for each in wide], axis=0)
    is_plain = is_plain & ((wide[1] != 0) | np.isfinite(nearest))
    exact = function(*(_fractions(np.where(is_plain, each, 1)) for each in wide))
    return np.where(is_plain, round_with_mode(np.asarray(exact, object), nearest, mode), nearest)
