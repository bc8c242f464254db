"""Seeded elements for tensors, in styles that each show a different kind of fault."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from math import prod

import numpy as np
from numpy.random import Generator

from dimopt.check.changes import Constants
from dimopt.check.run.numerics import float_limits
from dimopt.interp import Array, dtype_of
from dimopt.interp.dtypes import DType, round_to, wrap
from dimopt.ir import ComplexType, IntegralType, Type

UNBOUNDED = 1 << 62
"""The end of a range of integers whose upper limit is not known."""

_SPECIAL_FLOATS = np.array([0.0, -0.0, 1.0, -1.0, 0.5, np.inf, -np.inf, np.nan, 1e30, -1e30, 1e-40])
_TIES = np.array([0.5, -0.5, 1.5, 2.5, -2.5, 0.0, -0.0])
_MOST_CONSTANTS = 8


class Style(Enum):
    SIGNED = "fractions of both signs, and small integers with some zeros"
    POSITIVE = "what roots, logarithms and divisions take"
    NEGATIVE = "no float above zero; masks with holes, and repeated indices"
    MIXED = "each tensor in a style of its own"
    BOUNDARY = "the program's constants and their neighbours; ties; the first and last index"
    TINY = "floats so small that an epsilon matters"
    EXTREME = "zeros, infinities and NaN among the floats; integers of any size"
    WHOLE = "a few whole numbers, so that many are equal and their sums are exact"
    LARGE = "floats that reach clamps and saturate; integers of any size"
    NOT_FINITE = "a NaN in most tensors, and some infinities"
    SPARSE = "whole rows of zeros"


_PLAIN_STYLES = (
    Style.SIGNED,
    Style.POSITIVE,
    Style.NEGATIVE,
    Style.POSITIVE,
    Style.NEGATIVE,
    Style.WHOLE,
)


def elements(
    rng: Generator,
    shape: Sequence[int],
    element: Type,
    style: Style,
    constants: Constants,
    allowed: range | None = None,
) -> Array:
    """`allowed` is what integers must lie in, because they are indices or divisors."""
    dtype = dtype_of(element)
    if style is Style.MIXED:
        style = _PLAIN_STYLES[rng.integers(len(_PLAIN_STYLES))]
    if isinstance(element, ComplexType):
        parts = [elements(rng, shape, element.element, style, constants) for _ in range(2)]
        return np.stack(parts, -1).view(dtype).reshape(shape)
    if not isinstance(element, IntegralType):
        with np.errstate(all="ignore"):
            return round_to(_floats(rng, shape, dtype, style, constants.floats), dtype)
    if allowed and allowed.stop < UNBOUNDED:
        return wrap(_indices(rng, shape, style, allowed), element)
    numbers = _integers(rng, shape, element.width, style, constants.integers)
    if allowed:
        numbers = np.where(numbers < allowed.start, allowed.start + numbers % 21, numbers)
    return wrap(numbers, element)


def filled_with(number: float, shape: Sequence[int], element: Type) -> Array:
    with np.errstate(all="ignore"):
        if isinstance(element, IntegralType):
            return np.full(shape, wrap(round(number), element))
        return np.full(shape, np.float64(number).astype(dtype_of(element)))


def _floats(
    rng: Generator, shape: Sequence[int], dtype: DType, style: Style, constants: Sequence[float]
) -> Array:
    match style:
        case Style.POSITIVE | Style.NEGATIVE:
            return np.asarray(rng.uniform(0.1, 2, shape) * (1 if style is Style.POSITIVE else -1))
        case Style.WHOLE:
            return _picked(rng, shape, np.array([-3.0, -2, -1, 1, 2, 3]))
        case Style.BOUNDARY:
            near = np.array(constants[:_MOST_CONSTANTS], float)
            step = float(float_limits(dtype).eps)
            factors = np.array([1, 1, 1 + step, 1 - step, 1.5, -1])
            return _picked(rng, shape, np.append(np.outer(near, factors), _TIES))
    numbers: Array = np.asarray(
        rng.standard_normal(shape, np.float64 if dtype.itemsize > 4 else np.float32)
    )
    match style:
        case Style.EXTREME:
            return _sprinkled(rng, numbers, _SPECIAL_FLOATS)
        case Style.NOT_FINITE:
            numbers = (
                _sprinkled(rng, numbers, np.array([np.inf, -np.inf]))
                if numbers.size > 8
                else numbers
            )
            if numbers.size and rng.random() < 0.75:
                numbers.flat[rng.integers(numbers.size)] = np.nan
        case Style.TINY:
            return numbers * 1e-3
        case Style.LARGE:
            return numbers * (30 if dtype.itemsize < 4 else rng.choice([30, 1000]))
        case Style.SPARSE:
            return numbers * _kept_rows(rng, shape)
    return numbers


def _integers(
    rng: Generator, shape: Sequence[int], width: int, style: Style, constants: Sequence[int]
) -> Array:
    half = 1 << min(width, 64) >> 1
    match style:
        case Style.POSITIVE:
            return np.asarray(rng.integers(1, 21 if width > 1 else 2, shape))
        case Style.NEGATIVE:
            return np.asarray(rng.random(shape) < 0.7, int)
        case Style.WHOLE | Style.TINY:
            return np.asarray(rng.integers(-2, 3, shape))
        case Style.BOUNDARY:
            near = [each for each in constants if abs(each) < UNBOUNDED][:_MOST_CONSTANTS]
            return _picked(rng, shape, np.add.outer([0, *near], [-1, 0, 1]).ravel())
        case Style.EXTREME | Style.LARGE if width > 1:
            numbers = np.asarray(rng.integers(-half, half, shape))
            return _sprinkled(rng, numbers, np.array([0, 1, -1, half - 1, -half]))
    kept = _kept_rows(rng, shape) if style is Style.SPARSE else rng.random(shape) < 0.9
    return np.asarray(rng.integers(-20, 21, shape) * kept)


def _indices(rng: Generator, shape: Sequence[int], style: Style, allowed: range) -> Array:
    """Most styles repeat no index unless they must, since a scatter may promise that."""
    if style is Style.BOUNDARY:
        return _picked(rng, shape, np.array([allowed[0], allowed[-1]]))
    count = 3 if style in (Style.NEGATIVE, Style.WHOLE) else prod(shape)
    picks = rng.choice(len(allowed), min(count, len(allowed)), replace=False)
    return np.asarray(rng.permutation(np.resize(picks, prod(shape))) + allowed.start).reshape(shape)


def _picked(rng: Generator, shape: Sequence[int], choices: Array) -> Array:
    return np.asarray(choices[rng.integers(len(choices), size=shape)])


def _kept_rows(rng: Generator, shape: Sequence[int]) -> Array:
    """A mask that is false along whole rows, and always along the first."""
    kept = np.asarray(rng.random([*shape[:-1], 1] if shape else []) < 0.5)
    kept.flat[:1] = False
    return kept


def _sprinkled(rng: Generator, numbers: Array, specials: Array) -> Array:
    """Few enough that one NaN does not swallow each row of a large product."""
    share = 0.9 / max(numbers.size, 1) ** 0.5
    return np.where(
        rng.random(numbers.shape) < share, _picked(rng, numbers.shape, specials), numbers
    )
