"""Memory that is written in place: memrefs, and tensors while they are being built."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dimopt.interp.dtypes import Array, DType
from dimopt.interp.errors import Origin, Trap
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Index, Tensor, if_any


class Allocation:
    """What all the views of one piece of memory share."""

    def __init__(self) -> None:
        self.may_be_undefined = False  # Until then, the flags are all zero and are not touched.
        self.is_freed = False
        self.is_constant = False
        self.after_write: Callable[[], None] | None = None


class Layout(NamedTuple):
    """Where a memref's elements are in `memory`, a flat buffer, counted in elements."""

    memory: Buffer
    offset: int
    strides: tuple[int, ...]


class Buffer:
    """A view of an allocation. `flags` is laid out like `data`, and is non-zero where undefined."""

    __slots__ = ("allocation", "data", "flags", "layout", "origin")

    def __init__(self, data: Array, flags: Array, allocation: Allocation) -> None:
        self.data = data
        self.flags = flags
        self.allocation = allocation
        self.origin: Origin | None = None
        self.layout: Layout | None = None
        """Of a memref that is not simply all of its memory in row-major order."""

    @staticmethod
    def zeros(shape: Sequence[int], dtype: DType, budget: Budget) -> Buffer:
        return Buffer(budget.allocate(shape, dtype), np.zeros(shape, bool), Allocation())

    @staticmethod
    def holding(value: Tensor, budget: Budget) -> Buffer:
        buffer = Buffer.zeros(value.shape, value.dtype, budget)
        # Pages of zeros cost nothing until they are touched, and most accumulators start so.
        is_splat = value.undefined is None and value.dtype != object and not any(value.data.strides)
        if not is_splat or any(value.data.flat[:1].tobytes()):
            buffer.write((), value)
        return buffer

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    @property
    def dtype(self) -> DType:
        return self.data.dtype

    def rearranged(self, view: Callable[[Array], Any]) -> Buffer:
        """Another view of the same memory; `view` must not copy."""
        return Buffer(view(self.data), view(self.flags), self.allocation)

    def peek(self, index: Index = ()) -> Tensor:
        """The elements without a copy, to be used before the next write."""
        if self.allocation.is_freed:
            raise Trap("reads memory that has been freed")
        index = (*index, ...)
        if not self.allocation.may_be_undefined:
            return Tensor(self.data[index])
        return Tensor(self.data[index], if_any(self.flags[index].astype(bool, copy=False)))

    def read(self, index: Index = ()) -> Tensor:
        return self.peek(index).rearranged(np.ndarray.copy)

    def write(self, index: Index, value: Tensor) -> None:
        allocation = self.allocation
        if allocation.is_freed or allocation.is_constant:
            state = "has been freed" if allocation.is_freed else "is read-only"
            raise Trap(f"writes to memory that {state}")
        index = (*index, ...)
        self.data[index] = value.data
        if value.undefined is not None:
            allocation.may_be_undefined = True
            self.flags[index] = value.undefined * ~np.zeros((), self.flags.dtype)
        elif allocation.may_be_undefined:
            self.flags[index] = 0
        if allocation.after_write:
            allocation.after_write()


class _Revision(Tensor):
    """The result of an insertion, which the next insertion may overwrite in place.

    It then keeps what was overwritten, and rebuilds itself if it is ever read again. So a loop of
    insertions costs what it inserts, not a copy of the whole tensor for each.
    """

    __slots__ = ("_dtype", "_shape", "buffer", "undo")

    def __init__(self, buffer: Buffer) -> None:
        self._shape, self._dtype = buffer.shape, buffer.dtype
        self.buffer: Buffer | None = buffer
        self.undo: tuple[_Revision, Index, Tensor] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    def read(self, index: Index = ()) -> Tensor:
        return self.buffer.read(index) if self.buffer else super().read(index)

    def __getattr__(self, name: str) -> Any:
        """`data` and `undefined` are set when first asked for. From then on they never change."""
        if name not in Tensor.__slots__:
            raise AttributeError(name)
        contents = self.buffer.peek() if self.buffer else self._rebuilt()
        self.data, self.undefined = contents.data, contents.undefined
        self.buffer = self.undo = None
        return getattr(self, name)

    def _rebuilt(self) -> Tensor:
        newest, patches = self, []
        while newest.undo:
            newest, index, old = newest.undo
            patches.append((index, old))
        latest = newest.read()
        buffer = Buffer(latest.data.copy(), latest.mask.copy(), Allocation())
        buffer.allocation.may_be_undefined = True
        for index, old in reversed(patches):
            buffer.write(index, old)
        return buffer.peek()


def inserted(destination: Tensor, index: Index, value: Tensor, budget: Budget) -> Tensor:
    """`destination` with `value` at `index`."""
    if isinstance(destination, _Revision) and (buffer := destination.buffer):
        result = _Revision(buffer)
        destination.buffer, destination.undo = None, (result, index, buffer.read(index))
    else:
        buffer = Buffer.holding(destination, budget)
        result = _Revision(buffer)
    buffer.write(index, value)
    return result
