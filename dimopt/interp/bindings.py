"""What a dispatch is given from outside: push constants, and buffers of raw bytes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from dimopt.interp.buffers import Allocation, Buffer, Layout
from dimopt.interp.dtypes import dtype_of
from dimopt.interp.encoding import as_bytes, decode, encode, is_native, regroup_mask, stored_width
from dimopt.interp.errors import Trap
from dimopt.interp.layouts import packed_strides, reach, view_of
from dimopt.interp.limits import Budget
from dimopt.interp.plans import model_of
from dimopt.interp.tensors import Tensor, Typed, format_shape, if_any
from dimopt.ir import FunctionLike, MemRefType, Operation, Type
from dimopt.ir.layouts import strided_layout


class BindingUse(NamedTuple):
    """What one op does with a binding."""

    number: int
    element: Type
    is_writable: bool


class BindingModel:
    """The model of an op that opens a binding, which can be asked about it before the run."""

    def __init__(self, run: Callable[..., Any], use: Callable[[Any], BindingUse]) -> None:
        self.run = run
        self.use = use

    def __call__(self, op: Operation, frame: object) -> Any:
        return self.run(op, frame)


def binding_uses(function: FunctionLike) -> list[BindingUse]:
    models = ((op, model_of(op)) for op in function.walk()[1:])
    return [model.use(op) for op, model in models if isinstance(model, BindingModel)]


class BindingTooSmall(Trap):
    """The binding at `position` among the inputs has fewer than the `needed` bytes."""

    def __init__(self, position: int, size: int, needed: int, what: str) -> None:
        super().__init__(
            f"is out of bounds: {what} needs {needed} bytes, but binding {position} has {size}"
        )
        self.position = position
        self.needed = needed


class Binding:
    def __init__(self, position: int, given: Tensor) -> None:
        element = given.element
        if given.dtype.hasobject and element is None:
            raise Trap(f"needs binding {position} to be an array of plain numbers")
        self.position = position
        self._given = given
        self._packed = element if element and not is_native(element) else None
        """The type of the given elements, if a buffer does not hold them as numpy does."""
        if self._packed:
            self._stride = stored_width(self._packed)
            self._bytes = encode(given.data, self._packed, self._stride)
        else:
            self._stride = 8 * given.dtype.itemsize
            self._bytes = as_bytes(given.data).copy()
        self._flags = np.zeros(self._bytes.size, np.uint8)
        self._allocation = Allocation()
        if given.undefined is not None:
            self._flags[...] = regroup_mask(given.undefined, self._stride, 8)
            self._allocation.may_be_undefined = True

    def contents(self) -> Tensor:
        """The bytes as they are now, with the shape and the type of the array that was given."""
        given, packed, stride = self._given, self._packed, self._stride
        data = decode(self._bytes, packed, stride) if packed else self._bytes.view(given.dtype)
        undefined = if_any(self._flags)
        if undefined is not None:
            undefined = regroup_mask(undefined, 8, stride)
        flat = Tensor(data, undefined).read((slice(given.data.size),))
        return Typed(flat.reshape(given.shape), given.element)

    def subspan(self, offset: int, shape: Sequence[int], element: Type, budget: Budget) -> Buffer:
        """From byte `offset` on. Each element takes its `stored_width`."""
        if offset < 0 or min(shape, default=0) < 0:
            raise Trap(f"is given the offset {offset} and the shape {format_shape(shape)}")
        stride, dtype = stored_width(element), dtype_of(element)
        count = prod(shape)
        end = offset - (-count * stride // 8)
        if end > self._bytes.size and count:
            what = f"{format_shape(shape)} of {element} at offset {offset}"
            raise BindingTooSmall(self.position, self._bytes.size, end, what)
        raw, flags = self._bytes[offset:end], self._flags[offset:end]
        if not count:
            return Buffer.zeros(shape, dtype, budget)
        if is_native(element) and dtype.itemsize <= 8:
            flags = flags.view(f"u{dtype.itemsize}").reshape(shape)
            return Buffer(raw.view(dtype).reshape(shape), flags, self._allocation)

        data, undefined = decode(raw, element, stride), regroup_mask(flags, 8, stride)
        unpacked = Buffer.holding(Tensor(data, if_any(undefined[: data.size])), budget)

        def pack() -> None:
            packed = encode(unpacked.data, element, stride)
            raw[: packed.size] = packed
            flags[: packed.size] = regroup_mask(unpacked.flags, stride, 8)
            self._allocation.may_be_undefined |= unpacked.allocation.may_be_undefined

        unpacked.allocation.after_write = pack
        return unpacked.rearranged(lambda array: array[:count].reshape(shape))

    def memref(
        self, offset: int, shape: Sequence[int], type_: MemRefType, budget: Budget
    ) -> Buffer:
        """As `subspan`, with the strides of `type_`. Its offset counts from the binding's start."""
        wanted = strided_layout(type_) if type_.layout else None
        if wanted is None or min(shape, default=1) <= 0:
            return self.subspan(offset, shape, type_.element, budget)
        strides, width = packed_strides(shape, wanted.strides), stored_width(type_.element)
        skipped = 8 * offset // width if wanted.offset is None else wanted.offset
        length = skipped + reach(shape, strides)[1] + 1
        memory = self.subspan(
            max(offset - skipped * width // 8, 0), [length], type_.element, budget
        )
        return view_of(Layout(memory, skipped, strides), shape)


class Dispatch(NamedTuple):
    constants: Sequence[int]
    bindings: dict[int, Binding]
