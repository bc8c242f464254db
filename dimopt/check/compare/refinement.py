"""Whether the outputs of one run may stand for those of another, bit for bit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from dimopt.check.options import Tolerance
from dimopt.check.run.numerics import float_limits, holds_floats, in_f64
from dimopt.check.verdicts import Difference, format_element
from dimopt.interp import Array, Tensor
from dimopt.interp.notation import format_dtype
from dimopt.interp.tensors import format_shape

Outputs = Mapping[str, Tensor]
Masks = dict[str, Array]
"""For each output that has any, the elements that are in doubt."""


def form_difference(name: str, before: Tensor, after: Tensor) -> Difference | None:
    """A difference in shape or type. Signedness is not part of what a tensor holds."""
    old, new = before.dtype, after.dtype
    if before.shape != after.shape:
        shapes = format_shape(before.shape), format_shape(after.shape)
        message = f"the shape of {name} is {shapes[0]} before and {shapes[1]} after"
        return Difference("shape", message, name, before, after)
    if old != new and (old.itemsize != new.itemsize or not {old.kind, new.kind} <= {*"iu"}):
        message = f"{name} holds {format_dtype(old)} before and {format_dtype(new)} after"
        return Difference("type", message, name, before, after)
    return None


def wrong_elements(before: Tensor, after: Tensor) -> Array | None:
    """The mask of the elements that have other bits after, or None if there are none.

    What is undefined before may become anything, and all NaNs are alike.
    """
    old, new = (
        before.data,
        after.data.view(before.dtype) if after.dtype.kind in "iu" else after.data,
    )
    if after.undefined is None and old.dtype.kind != "O" and old.tobytes() == new.tobytes():
        return None
    wrong = np.asarray((unequal(old, new) | after.mask) & ~before.mask)
    return wrong if wrong.any() else None


def unequal_outputs(before: Outputs, after: Outputs) -> Masks:
    """The `wrong_elements` of each output that both runs have in the same form."""
    pairs = [(name, each, after[name]) for name, each in before.items() if name in after]
    masks = ((at, wrong_elements(*pair)) for at, *pair in pairs if not form_difference(at, *pair))
    return {name: mask for name, mask in masks if mask is not None}


def outside_tolerance(wrong: Masks, before: Outputs, after: Outputs, tolerance: Tolerance) -> Masks:
    kept = dict(wrong)
    for name in wrong if any(tolerance) else ():
        old, new = before[name], after[name]
        if holds_floats(old):
            is_near = distance(old.data, new.data) <= accepted_error(old.data, tolerance)
            kept[name] = wrong[name] & (new.mask | ~is_near)
    return nonempty(kept)


def nonempty(masks: Masks) -> Masks:
    return {name: np.asarray(mask) for name, mask in masks.items() if mask.any()}


def unequal(old: Array, new: Array) -> Array:
    if old.dtype.kind == "c":
        return np.asarray(unequal(old.real, new.real) | unequal(old.imag, new.imag))
    if not holds_floats(old):
        return np.asarray(old != new)
    old, new = in_f64(old), in_f64(new)
    differs = (old != new) | (np.signbit(old) != np.signbit(new))
    return np.asarray(differs & ~(np.isnan(old) & np.isnan(new)))


def distance(old: Array, new: Array) -> Array:
    """`|new - old|` in f64. It is infinite where only one is a NaN or a given infinity."""
    old, new = in_f64(old), in_f64(new)
    gaps = np.abs(new - old)
    is_same = (old == new) | (np.isnan(old) & np.isnan(new))
    return np.where(is_same, 0, np.where(np.isnan(gaps), np.inf, gaps))


def last_place(numbers: Array) -> Array:
    """The distance from each float to the next of its type. It is 0 if that is not finite."""
    limits, sizes = float_limits(numbers.dtype), np.abs(in_f64(numbers))
    exponents = np.frexp(np.maximum(sizes, float(limits.smallest_normal)))[1]
    return np.where(np.isfinite(sizes), np.ldexp(float(limits.eps), exponents - 1), 0)


def accepted_error(before: Array, tolerance: Tolerance) -> Array:
    sizes = np.nan_to_num(np.abs(in_f64(before)), posinf=0)
    by_size = tolerance.atol + tolerance.rtol * sizes
    return np.asarray(np.maximum(by_size, tolerance.ulp * last_place(before)))


def value_difference(name: str, before: Tensor, after: Tensor, wrong: Array) -> Difference:
    """Describes the worst of the `wrong` elements."""
    errors = np.where(after.mask, np.inf, distance(before.data, after.data))
    at = tuple(map(int, np.unravel_index(np.where(wrong, errors, -1).argmax(), wrong.shape)))
    subject = f"element {[*at]} of {name}" if at else name
    message = (
        f"{subject} is {format_element(before, at)} before and {format_element(after, at)} after"
    )
    if holds_floats(before) and 0 < (error := float(errors[at])) < np.inf:
        message += f", off by {error:.3g}{_relative_sizes(np.asarray(before.data[at]), error)}"
    if (count := np.count_nonzero(wrong)) > 1:
        message += f"; it is the worst of {count} in {format_shape(wrong.shape)} that differ"
    return Difference("value", message, name, before, after, wrong, at)


def _relative_sizes(number: Array, error: float) -> str:
    size = float(np.abs(in_f64(number)))
    return f" (relative {error / size:.3g}, {error / last_place(number):.3g} ulp)" if size else ""


def telling_elements(outputs: Iterable[Tensor]) -> int:
    """How many could show a difference: not the undefined, nor a tensor that is all NaN."""
    count = 0
    for output in outputs:
        if not (output.data.size > 1 and holds_floats(output) and np.isnan(output.data).all()):
            undefined = 0 if output.undefined is None else np.count_nonzero(output.undefined)
            count += output.data.size - int(undefined)
    return count
