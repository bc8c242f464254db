"""Follows the size of an axis back through the ops that merely pass it on."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.dialects.tensor.sized import DimLike, shape_of
from dimopt.ir import Axis, OpFoldResult, ShapedResults, TensorType, Value, constant_int
from dimopt.ir.structure import structure_of

Origin = OpFoldResult | Axis
"""A size, or else the earliest axis that is known to have it."""
OriginFinder = Callable[[Value, int], Origin | None]

# Asking after each link of a long chain would take quadratic time if each walk went to its start.
_LONGEST_WALK = 64


def step_back(value: Value, axis: int) -> Origin | None:
    """Where the op that gives the value takes this size from, if it says."""
    if (size := shape_of(value.type)[axis]) is not None:
        return size
    op = value.op
    if isinstance(op, ShapedResults):
        return op.size_of(value, axis)
    if op and (structure := structure_of(op)):
        outputs = [each for each in structure.outputs if isinstance(each.type, TensorType)]
        return outputs[value.index], axis
    return None


def trace_size(
    value: Value, axis: int, found: dict[Axis, Origin] | None = None, back: OriginFinder = step_back
) -> Origin:
    """Where the size comes from. With `found`, which keeps earlier answers, however far that is."""
    origin: Origin = value, axis
    path: dict[Axis, None] = {}
    while isinstance(origin, tuple) and (found is not None or len(path) < _LONGEST_WALK):
        step = found.get(origin) if found else None
        if step is None or not _still_exists(step):
            step = back(*origin)
        if step is None or origin in path:  # Only unreachable code can go in a circle.
            break
        path[origin] = None
        origin = step
    if found is not None:
        found.update(dict.fromkeys(path, origin))
    return origin


def _still_exists(origin: Origin) -> bool:
    return isinstance(origin, int) or bool(
        (origin[0] if isinstance(origin, tuple) else origin).users
    )


def same_size(a: Origin, b: Origin) -> bool:
    """Whether the two are sure to be equal."""
    return a == b or _normal_form(a) == _normal_form(b)


def _normal_form(size: Origin) -> Origin:
    if isinstance(size, tuple):
        size = trace_size(*size)
    if isinstance(size, Value) and isinstance(dim := size.op, DimLike) and dim.axis is not None:
        size = trace_size(dim.source, dim.axis)
    constant = None if isinstance(size, tuple) else constant_int(size)
    return size if constant is None else constant
