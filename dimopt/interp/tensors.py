"""Run-time tensors and scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from dimopt.interp.dtypes import Array, DType
from dimopt.interp.errors import Origin
from dimopt.ir import Type

Index = tuple[Any, ...]
"""What numpy takes between brackets: integers, slices or arrays of positions."""


class Tensor:
    """Elements that never change, and a mask of the same shape of those that are undefined.

    A scalar has no axes, except in a body that is run for many iterations at once. There it has
    one axis for each loop, of size 1 where it does not depend on that loop.
    """

    __slots__ = ("data", "undefined")

    origin: Origin | None = None
    element: Type | None = None

    def __init__(self, data: Any, undefined: Array | None = None) -> None:
        self.data: Array = np.asarray(data)
        if undefined is not None:
            undefined = np.asarray(undefined)
            if undefined.shape != self.data.shape:
                self.data, undefined = np.broadcast_arrays(self.data, undefined)
        self.undefined: Array | None = undefined

    @staticmethod
    def poison(shape: Sequence[int], dtype: DType) -> Tensor:
        """A tensor with no defined element, which takes no memory."""
        return Tensor(np.zeros((), dtype), np.ones((), bool)).broadcast(shape)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    @property
    def dtype(self) -> DType:
        return self.data.dtype

    @property
    def mask(self) -> Array:
        """`undefined`, as an array even if all is defined."""
        return np.broadcast_to(False, self.shape) if self.undefined is None else self.undefined

    @property
    def is_defined(self) -> bool:
        return self.undefined is None or not self.undefined.any()

    def spoiled_along(self, axes: tuple[int, ...]) -> Array | None:
        """The mask of a reduction over `axes`, which keeps them with size 1."""
        return None if self.undefined is None else if_any(self.undefined.any(axes, keepdims=True))

    def rearranged(self, move: Callable[[Array], Any]) -> Tensor:
        """With `move`, which may only select and reorder, applied to the elements and the mask."""
        return Tensor(move(self.data), None if self.undefined is None else move(self.undefined))

    def reshape(self, shape: Sequence[int]) -> Tensor:
        return self.rearranged(lambda array: array.reshape(shape))

    def broadcast(self, shape: Sequence[int]) -> Tensor:
        if self.shape == shape:
            return self
        return self.rearranged(lambda array: np.broadcast_to(array, shape))

    def read(self, index: Index = ()) -> Tensor:
        index = (*index, ...)
        if self.undefined is None:
            return Tensor(self.data[index])
        return Tensor(self.data[index], if_any(self.undefined[index]))

    def __repr__(self) -> str:
        return f"Tensor({self.data!r}, undefined={self.undefined!r})"


class Typed(Tensor):
    """An input or an output that says its element type, as an `int8` may hold an i4 or an i8."""

    __slots__ = ("element",)

    def __init__(self, value: Tensor, element: Type | None) -> None:
        super().__init__(value.data, value.undefined)
        self.element = element


class Input(Typed):
    """A value that remembers which input it is, so that an error can name that."""

    __slots__ = ("origin",)

    def __init__(self, value: Tensor, origin: Origin) -> None:
        super().__init__(value, value.element)
        self.origin = origin


def index_scalar(number: int) -> Tensor:
    return Tensor(np.array(number, np.int64))


def if_any(mask: Any) -> Array | None:
    """The mask, or None if nothing in it is set."""
    return np.asarray(mask) if mask is not None and np.any(mask) else None


def either(masks: Iterable[Array | None]) -> Array | None:
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_or, present) if present else None


def choose(condition: Tensor, when_true: Tensor, when_false: Tensor) -> Tensor:
    """Elementwise selection. What is not chosen may be undefined without harm."""
    undefined = condition.undefined
    if when_true.undefined is not None or when_false.undefined is not None:
        chosen = np.where(condition.data, when_true.mask, when_false.mask)
        undefined = if_any(either([undefined, chosen]))
    return Tensor(np.where(condition.data, when_true.data, when_false.data), undefined)


def join(parts: Sequence[Tensor], combine: Callable[[list[Array]], Array]) -> Tensor:
    """The parts put together by `combine`, which stacks or concatenates."""
    has_mask = any(part.undefined is not None for part in parts)
    undefined = combine([part.mask for part in parts]) if has_mask else None
    return Tensor(combine([part.data for part in parts]), undefined)


def format_shape(shape: Iterable[int | None]) -> str:
    return "x".join("?" if size is None else str(size) for size in shape) or "a scalar"
