"""How an op tells `tensor.dim` and `memref.dim` where the sizes of its results come from."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import Mixed, Operation, ShapedType, Value

Axis = tuple[Value, int]
"""A tensor or memref, and one of its axes."""


class SizedResults(Operation):
    """An op that knows where the sizes of its shaped results are to be found."""

    def size_of(self, result: Value, axis: int) -> Mixed | Axis | None:
        """For a dynamic axis: an existing size, another value's axis that has it, or None.

        Whatever is given must dominate the op, as its operands do.
        """
        raise NotImplementedError


def listed_size(type_: ShapedType, dynamic_sizes: Sequence[Value], axis: int) -> Mixed:
    """The size of an axis, where `dynamic_sizes` has one value for each `?` of `type_`."""
    size = type_.shape[axis]
    return dynamic_sizes[type_.dynamic_axes.index(axis)] if size is None else size


def verify_size_count(op: Operation, type_: ShapedType, dynamic_sizes: Sequence[Value]) -> None:
    if len(dynamic_sizes) != (wanted := len(type_.dynamic_axes)):
        raise op.error(f"incorrect number of dynamic sizes, has {len(dynamic_sizes)}, expected {wanted}")
