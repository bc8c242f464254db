"""Comparing a result with what was expected of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dimopt.interp.dtypes import Array, is_float, is_nameless_form, round_to
from dimopt.interp.notation import format_dtype
from dimopt.interp.tensors import Tensor, format_shape


def difference(
    found: Tensor, wanted: Tensor, atol: float = 0, rtol: float = 0, *, signed_zeros: bool = False
) -> str | None:
    """How they differ, or None. Floats may be `atol + rtol * |wanted|` apart; NaN matches NaN."""
    if found.shape != wanted.shape:
        return f"the shape is {format_shape(found.shape)}, not {format_shape(wanted.shape)}"
    a, b = found.data, wanted.data
    if is_float(a.dtype) or a.dtype.kind == "c":
        wide = complex if a.dtype.kind == "c" else float
        a, b = a.astype(wide), b.astype(wide)
        matches = np.isclose(a, b, rtol, atol, equal_nan=True)
        for part in (np.real, np.imag) if signed_zeros else ():
            matches = matches & ((np.signbit(part(a)) == np.signbit(part(b))) | np.isnan(a))
    else:
        matches = np.asarray(a == b)
    wrong = np.asarray(~matches | found.mask | wanted.mask)
    if not wrong.any():
        return None
    at = np.unravel_index(wrong.argmax(), wrong.shape)
    got, expected = ("undefined" if each.mask[at] else each.data[at] for each in (found, wanted))
    if not wrong.shape:
        return f"the value is {got!s}, not {expected!s}"
    return (
        f"element {[*map(int, at)]} is {got!s}, not {expected!s} "
        f"({np.count_nonzero(wrong)} of {wrong.size} differ)"
    )


class Tolerances(NamedTuple):
    absolute: Mapping[str, float]
    """By the name of the float type. Other types are compared exactly, as IREE does."""
    relative: float


def unexpected(found: Tensor, wanted: Array, tolerances: Tolerances | None) -> str | None:
    """How a result differs from an array that a user gave. With no tolerances, by its bits."""
    dtype, name = found.dtype, format_dtype(found.dtype)
    is_same_size = wanted.itemsize == dtype.itemsize
    if is_float(dtype) and not wanted.shape and wanted.dtype.kind in "if":
        wanted = round_to(wanted, dtype)
    elif is_nameless_form(wanted.dtype, dtype) or (
        is_same_size and {dtype.kind, wanted.dtype.kind} <= {*"iu"}
    ):
        wanted = wanted.view(dtype)
    elif wanted.dtype != dtype and not (
        {dtype.kind, wanted.dtype.kind} <= {*"iubO"} and (is_same_size or not wanted.shape)
    ):
        return f"the element type is {name}, not {format_dtype(wanted.dtype)}"
    if tolerances and name in tolerances.absolute:
        return difference(found, Tensor(wanted), tolerances.absolute[name], tolerances.relative)
    reason = difference(found, Tensor(wanted), signed_zeros=True)
    if not (reason or tolerances) and is_float(dtype) and found.data.tobytes() != wanted.tobytes():
        return "the values are equal, but not their bits"
    return reason
