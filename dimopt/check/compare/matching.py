"""Finds the values of one run among those of another, whatever their names and shapes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from math import prod

import numpy as np

from dimopt.check.compare.trace import Event
from dimopt.check.run.numerics import float_limits, holds_floats, in_f64
from dimopt.interp import Array, Tensor
from dimopt.interp.dtypes import DType

# Of a larger tensor, which is most likely a weight, only so many elements are looked at.
_MOST_ELEMENTS = 1 << 18
_PROBES = 24
_LAST_PLACES = 64


def _rounding_error(dtype: DType) -> float:
    return min(_LAST_PLACES * float(float_limits(dtype).eps), 0.05)


class Values:
    """What is worked out about each tensor once. The events must outlive this."""

    def __init__(self) -> None:
        self._flat: dict[int, Array] = {}
        self._sorted: dict[int, Array] = {}
        self._keys: dict[int, Hashable] = {}

    def key(self, contents: object) -> Hashable:
        """Equal for the same defined elements in the same row-major order."""
        if not isinstance(contents, Tensor):
            return None
        if id(contents) not in self._keys:
            flat = self.flat(contents)
            bits = tuple(flat) if flat.dtype.hasobject else flat.tobytes()
            self._keys[id(contents)] = prod(contents.shape), hash(bits)
        return self._keys[id(contents)]

    def flat(self, tensor: Tensor) -> Array:
        if id(tensor) not in self._flat:
            every = slice(None, None, prod(tensor.shape) // _MOST_ELEMENTS | 1)
            flat = tensor.data.flat[every]
            self._flat[id(tensor)] = flat if tensor.is_defined else flat[~tensor.mask.flat[every]]
        return self._flat[id(tensor)]

    def are_close(self, first: object, second: object) -> bool:
        """Whether they are the same but for rounding."""
        if not (isinstance(first, Tensor) and isinstance(second, Tensor) and holds_floats(first)):
            return False
        old, new = self.flat(first), self.flat(second)
        if old.shape != new.shape or old.dtype != new.dtype or not old.size:
            return False
        error = _rounding_error(old.dtype)
        old, new = in_f64(old), in_f64(new)
        typical = np.median(np.abs(old[np.isfinite(old)])) if np.isfinite(old).any() else 0
        return bool(np.allclose(new, old, error, error * typical, equal_nan=True))

    def is_part(self, part: Tensor, whole: Tensor) -> bool:
        """Whether the numbers of `part` all seem to occur in `whole`, in any order."""
        numbers, pool = self.distinct(part), self.distinct(whole)
        if part.dtype != whole.dtype or not 0 < numbers.size <= pool.size:
            return False
        probes = numbers[:: numbers.size // _PROBES + 1]
        return bool((pool[np.searchsorted(pool, probes).clip(max=pool.size - 1)] == probes).all())

    def varies(self, tensor: Tensor) -> bool:
        return self.distinct(tensor).size > _PROBES // 4

    def distinct(self, tensor: Tensor) -> Array:
        if id(tensor) not in self._sorted:
            flat = self.flat(tensor)
            flat = in_f64(flat) if holds_floats(flat) else flat
            self._sorted[id(tensor)] = np.unique(flat[flat == flat])
        return self._sorted[id(tensor)]


class Matcher:
    """Asks of the events of one run whether the `others` have their contents."""

    def __init__(self, others: Sequence[Event], inputs: Sequence[Tensor], values: Values) -> None:
        self._values = values
        self._tensors = [*inputs, *(each.contents for each in others if each.contents)]
        self._by_size: dict[int, list[Tensor]] = defaultdict(list)
        for tensor in self._tensors:
            self._by_size[prod(tensor.shape)].append(tensor)
        self._keys: dict[int, set[Hashable]] = {}
        self._heads: dict[int, tuple[list[Tensor], Array, Array]] = {}
        self._writes = {self._write_key(each) for each in others if each.contents is None}

    def has_equal(self, event: Event) -> bool:
        if event.contents is None:
            return self._write_key(event) in self._writes
        if event.size not in self._keys:
            self._keys[event.size] = {*map(self._values.key, self._by_size[event.size])}
        is_blank = not self._values.flat(event.contents).size
        return is_blank or self._values.key(event.contents) in self._keys[event.size]

    def has_close(self, event: Event) -> bool:
        """A tiled loop makes thousands of tensors of one size, so most are ruled out at once."""
        own = event.contents
        if own is None or not holds_floats(own) or not (flat := self._values.flat(own)).size:
            return False
        if event.size not in self._heads:
            self._heads[event.size] = self._first_elements(event.size)
        tensors, firsts, slacks = self._heads[event.size]
        is_far = np.abs(firsts - in_f64(flat[:1])) > slacks
        return any(self._values.are_close(tensors[at], own) for at in np.flatnonzero(~is_far))

    def _first_elements(self, size: int) -> tuple[list[Tensor], Array, Array]:
        """The float tensors of a size, the first element of each, and how far off that may be."""
        flat = self._values.flat
        tensors = [each for each in self._by_size[size] if holds_floats(each) and flat(each).size]
        firsts, slacks = np.zeros((2, len(tensors)))
        for at, tensor in enumerate(tensors):
            numbers = in_f64(flat(tensor))
            firsts[at] = numbers[0]
            slacks[at] = 2 * _rounding_error(tensor.dtype) * np.abs(numbers).max()
        return tensors, firsts, slacks

    def has_similar(self, event: Event) -> bool:
        """Whether it may be one of the others, transposed, cut into a tile or padded."""
        values, own = self._values, event.contents
        if own is None:
            return False
        smaller = (each for each in self._telling if prod(each.shape) < event.size)
        return any(values.is_part(own, each) for each in self._tensors) or any(
            values.is_part(each, own) for each in smaller
        )

    @cached_property
    def _telling(self) -> list[Tensor]:
        """A padded tensor must hold one of these. One that is a single number proves nothing."""
        return [each for each in self._tensors if self._values.distinct(each).size > 1]

    def _write_key(self, event: Event) -> Hashable:
        return event.op.name, *map(self._values.key, event.inputs)
