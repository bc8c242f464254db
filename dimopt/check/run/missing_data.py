"""Seeded stand-ins for the data that a file leaves out: elided resources and parameters."""

from __future__ import annotations

from math import prod
from zlib import crc32

import numpy as np

from dimopt.check.options import CheckOptions
from dimopt.interp import Array, CannotRunError, LimitError, dtype_of
from dimopt.interp.dtypes import round_to, wrap
from dimopt.interp.limits import format_bytes
from dimopt.ir import FloatType, IntegralType, ShapedType, Type, element_type


def missing_data(seed: int, name: str, type_: Type) -> Array:
    """Depends on nothing but its arguments, so that it is the same for whichever module asks."""
    rng = np.random.default_rng([abs(seed), crc32(name.encode(errors="replace"))])
    shape, element = _shape_of(type_), element_type(type_)
    if isinstance(element, IntegralType):
        return wrap(rng.integers(1, 21, shape, np.int8), element)
    numbers = np.asarray(rng.random(shape, np.float32))
    if len(shape) < 2:  # It may be a variance.
        numbers = 0.1 + 1.9 * numbers
    else:  # Weights of this size keep the values of a deep network from overflowing.
        numbers -= 0.5
        numbers *= (12 / max(*shape, 1)) ** 0.5
    dtype = dtype_of(element)
    return round_to(numbers, dtype) if isinstance(element, FloatType) else numbers.astype(dtype)


class Weights:
    """A provider that holds each weight once, for all the runs of a check."""

    def __init__(self, options: CheckOptions) -> None:
        self._options = options
        self._arrays: dict[tuple[str, Type], Array] = {}
        self.bytes_held = 0

    def __call__(self, name: str, type_: Type) -> Array:
        if (name, type_) not in self._arrays:
            self._admit(prod(_shape_of(type_)) * dtype_of(element_type(type_)).itemsize)
            self._arrays[name, type_] = self._load(name, type_)
            self.bytes_held += self._arrays[name, type_].nbytes
        return self._arrays[name, type_]

    def _admit(self, count: int) -> None:
        limit = self._options.effort.max_memory
        if self.bytes_held + count > limit:
            raise LimitError(
                f"needs more memory for weights than the limit of {format_bytes(limit)} "
                "(--max-memory)"
            )

    def _load(self, name: str, type_: Type) -> Array:
        provider = self._options.provider
        if provider is None:
            return missing_data(self._options.seed, name, type_)
        if (given := provider(name, type_)) is None:
            raise CannotRunError(f"needs the data of '{name}', which is not in the file")
        return given


def _shape_of(type_: Type) -> list[int]:
    return [size or 0 for size in type_.shape] if isinstance(type_, ShapedType) else []
