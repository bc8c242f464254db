"""Rounding modes other than the usual one, by correcting the nearest result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from dimopt.interp.dtypes import Array


def _fractions(numbers: Any) -> Any:
    convert = np.frompyfunc(lambda x: Fraction(x) if np.isfinite(x) else x, 1, 1)
    return np.asarray(convert(np.asarray(numbers).astype(float)), object)


def round_with_mode(exact: Array, nearest: Array, mode: str) -> Array:
    """`exact`, of f64 or of fractions, rounded to the type of `nearest`."""
    bits = nearest.view(f"u{nearest.itemsize}")
    wanted, found = np.abs(exact), np.abs(nearest.astype(float))
    if mode == "to_nearest_away":
        ends = found, np.abs(np.asarray(bits + 1).view(nearest.dtype).astype(float))
        below, above = map(_fractions, ends) if exact.dtype == object else ends
        goes_out, goes_in = np.asarray(below + above == 2 * wanted), np.asarray(False)
    else:
        goes_out = np.asarray(exact < 0 if mode == "downward" else exact > 0)
        goes_out = goes_out & (mode != "toward_zero")
        goes_in = ~goes_out
    # The bits of a float count its distance from zero.
    corrected = bits + (goes_out & (found < wanted)) - (goes_in & (found > wanted))
    return np.asarray(corrected, bits.dtype).view(nearest.dtype)


def round_exact_result(
    function: Callable[..., Any], operands: Sequence[Array], nearest: Array, mode: str
) -> Array:
    """`function` of the operands, worked out in fractions. Infinities and zeros are exact as is."""
    wide = np.broadcast_arrays(*(operand.astype(float) for operand in operands))
    is_plain = np.all([np.isfinite(each) for each in wide], axis=0)
    is_plain = is_plain & ((wide[1] != 0) | np.isfinite(nearest))
    exact = function(*(_fractions(np.where(is_plain, each, 1)) for each in wide))
    return np.where(is_plain, round_with_mode(np.asarray(exact, object), nearest, mode), nearest)
