"""Whether one run's outputs may stand for another's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dimopt.interp import Array, Tensor
from dimopt.interp.dtypes import is_float
from dimopt.interp.notation import format_dtype
from dimopt.interp.tensors import format_shape


class Mismatch(NamedTuple):
    message: str
    is_of_values: bool = False
    """Whether the shapes, the types and what is defined are all right."""
    may_be_rounding: bool = False
    """Whether the values differ by more than the sign of a zero."""


def mismatch(
    before: Sequence[Tensor], after: Sequence[Tensor], tolerance: float = 0
) -> Mismatch | None:
    """The first, if `after` does not refine `before`.

    What is undefined before may become anything. Floats are compared by their bits, except that
    all NaNs are alike; or if there is a `tolerance`, as that share of the largest magnitude.
    """
    if len(before) != len(after):
        return Mismatch(f"there are {len(before)} outputs before and {len(after)} after")
    found = [
        _compare(at, *pair, tolerance) for at, pair in enumerate(zip(before, after, strict=True))
    ]
    return min(filter(None, found), key=lambda each: each[1:], default=None)


def telling_elements(outputs: Sequence[Tensor]) -> int:
    """How many could show a difference: not the undefined, nor a tensor that is all NaN."""
    count = 0
    for output in outputs:
        if not (output.data.size > 1 and is_float(output.dtype) and np.isnan(output.data).all()):
            undefined = 0 if output.undefined is None else np.count_nonzero(output.undefined)
            count += output.data.size - int(undefined)
    return count


def _compare(position: int, before: Tensor, after: Tensor, tolerance: float) -> Mismatch | None:
    old, new, name = before.data, after.data, f"output {position}"
    if old.shape != new.shape:
        shapes = format_shape(old.shape), format_shape(new.shape)
        return Mismatch(f"the shape of {name} is {shapes[0]} before and {shapes[1]} after")
    if old.dtype != new.dtype:
        if old.itemsize != new.itemsize or not {old.dtype.kind, new.dtype.kind} <= {*"iu"}:
            types = format_dtype(old.dtype), format_dtype(new.dtype)
            return Mismatch(f"{name} holds {types[0]} before and {types[1]} after")
        new = new.view(old.dtype)
    if after.undefined is None and old.dtype.kind != "O" and old.tobytes() == new.tobytes():
        return None
    with np.errstate(all="ignore"):
        wrong = np.asarray((_unequal(old, new, tolerance) | after.mask) & ~before.mask)
        if not wrong.any():
            return None
        kind = not (wrong & after.mask).any(), bool((wrong & (old != new)).any())
    at = np.unravel_index(wrong.argmax(), wrong.shape)
    values = f"{old[at]!s} before and {'undefined' if after.mask[at] else new[at]!s} after"
    if not wrong.shape:
        return Mismatch(f"{name} is {values}", *kind)
    share = f"{np.count_nonzero(wrong)} of {format_shape(wrong.shape)} differ"
    return Mismatch(f"element {[*map(int, at)]} of {name} is {values} ({share})", *kind)


def _unequal(old: Array, new: Array, tolerance: float) -> Array:
    if old.dtype.kind == "c":
        real = _unequal(old.real, new.real, tolerance)
        return np.asarray(real | _unequal(old.imag, new.imag, tolerance))
    if not is_float(old.dtype):
        return np.asarray(old != new)
    old, new = old.astype(np.float64), new.astype(np.float64)
    if tolerance:
        scale = np.abs(old[np.isfinite(old)]).max(initial=0)
        return np.asarray(~np.isclose(new, old, 0, tolerance * scale, equal_nan=True))
    return np.asarray(
        (old.view(np.uint64) != new.view(np.uint64)) & ~(np.isnan(old) & np.isnan(new))
    )
