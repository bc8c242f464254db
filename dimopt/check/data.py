"""Seeded elements for tensors, and for the data that a file leaves out."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from math import prod
from zlib import crc32

import numpy as np

from dimopt.interp import Array, dtype_of
from dimopt.interp.dtypes import round_to, wrap
from dimopt.ir import ComplexType, IntegralType, ShapedType, Type, element_type

_SPECIAL_FLOATS = np.array([0.0, -0.0, 1.0, -1.0, 0.5, np.inf, -np.inf, np.nan, 1e30, -1e30, 1e-40])
_EXACT = np.array([-3, -2, -1, 1, 2, 3])


class Style(Enum):
    SIGNED = "fractions of both signs, and small integers"
    POSITIVE = "what roots, logarithms and divisions take"
    EXACT = "small non-zero integers, whose sums and products need no rounding"
    EXTREME = "zeros, infinities and NaN among the floats; integers of any size"


def elements(rng: np.random.Generator, shape: Sequence[int], element: Type, style: Style) -> Array:
    dtype = dtype_of(element)
    if isinstance(element, IntegralType):
        return wrap(_integers(rng, shape, element.width, style), element)
    if isinstance(element, ComplexType):
        real, imaginary = (elements(rng, shape, element.element, style) for _ in range(2))
        return np.stack([real, imaginary], -1).view(dtype).reshape(shape)
    with np.errstate(all="ignore"):
        return round_to(_floats(rng, shape, style), dtype)


def indices(rng: np.random.Generator, shape: Sequence[int], allowed: range) -> Array:
    """With no repeat unless there must be one, since a scatter may promise that."""
    picks = rng.choice(len(allowed), min(prod(shape), len(allowed)), replace=False)
    return np.asarray(rng.permutation(np.resize(picks, prod(shape))) + allowed.start).reshape(shape)


def missing_data(seed: int, name: str, type_: Type) -> Array:
    """Stands for a resource or a parameter. It is the same for whichever module asks."""
    rng = np.random.default_rng([abs(seed), crc32(name.encode(errors="replace"))])
    shape = [size or 0 for size in type_.shape] if isinstance(type_, ShapedType) else []
    element = element_type(type_)
    if len(shape) < 2 or isinstance(element, IntegralType | ComplexType):
        return elements(rng, shape, element, Style.POSITIVE)  # It may be a variance.
    # Weights of this size keep a deep network's values from overflowing.
    return round_to(rng.standard_normal(shape) / max(*shape, 1) ** 0.5, dtype_of(element))


def _floats(rng: np.random.Generator, shape: Sequence[int], style: Style) -> Array:
    if style is Style.EXACT:
        return np.asarray(_EXACT[rng.integers(len(_EXACT), size=shape)], float)
    if style is Style.POSITIVE:
        return np.asarray(rng.uniform(0.1, 2, shape))
    numbers = np.asarray(rng.standard_normal(shape))
    return _sprinkled(rng, numbers, _SPECIAL_FLOATS) if style is Style.EXTREME else numbers


def _integers(rng: np.random.Generator, shape: Sequence[int], width: int, style: Style) -> Array:
    if style is Style.EXTREME and width > 1:
        half = 1 << min(width, 64) >> 1
        numbers = np.asarray(rng.integers(-half, half, shape))
        return _sprinkled(rng, numbers, np.array([0, 1, -1, half - 1, -half]))
    return np.asarray(rng.integers(1 if style is Style.POSITIVE else -20, 21, shape))


def _sprinkled(rng: np.random.Generator, numbers: Array, specials: Array) -> Array:
    """Few enough that one NaN does not swallow each row of a large product."""
    share = 0.9 / max(numbers.size, 1) ** 0.5
    picks = specials[rng.integers(len(specials), size=numbers.shape)]
    return np.where(rng.random(numbers.shape) < share, picks, numbers)
