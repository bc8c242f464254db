"""Comparing a result with what was expected of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dimopt.interp.dtypes import Array, is_float, round_to
from dimopt.interp.notation import spell_dtype
from dimopt.interp.tensors import Tensor, spell_shape


def difference(found: Tensor, wanted: Tensor, atol: float = 0, rtol: float = 0) -> str | None:
    """How they differ, or None. Floats may be `atol + rtol * |wanted|` apart; NaN matches NaN."""
    if found.shape != wanted.shape:
        return f"the shape is {spell_shape(found.shape)}, not {spell_shape(wanted.shape)}"
    a, b = found.data, wanted.data
    if is_float(a.dtype) or a.dtype.kind == "c":
        wide = complex if a.dtype.kind == "c" else float
        matches = np.isclose(a.astype(wide), b.astype(wide), rtol, atol, equal_nan=True)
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
    """By the name of the float type. The others get the largest of these."""
    relative: float


def unexpected(found: Tensor, wanted: Array, tolerances: Tolerances | None) -> str | None:
    """How a result differs from an array that a user gave. With no tolerances, by its bits."""
    dtype, name = found.dtype, spell_dtype(found.dtype)
    is_same_size = wanted.itemsize == dtype.itemsize
    if is_float(dtype) and not wanted.shape and wanted.dtype.kind in "if":
        wanted = round_to(wanted, dtype)
    elif is_same_size and (
        wanted.dtype.name.startswith("void") or {dtype.kind, wanted.dtype.kind} <= {*"iub"}
    ):
        wanted = wanted.view(dtype) if dtype.kind != "b" else wanted
    elif wanted.dtype != dtype and (
        wanted.shape or not {dtype.kind, wanted.dtype.kind} <= {*"iubO"}
    ):
        return f"the element type is {name}, not {spell_dtype(wanted.dtype)}"
    if tolerances:
        absolute = tolerances.absolute.get(name, max(tolerances.absolute.values()))
        return difference(found, Tensor(wanted), absolute, tolerances.relative)
    reason = difference(found, Tensor(wanted))
    if not reason and is_float(dtype) and found.data.tobytes() != wanted.tobytes():
        return "the values are equal, but not their bits"
    return reason
