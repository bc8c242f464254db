"""What a function takes from its caller, and fitting the caller's arrays to that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dimopt.interp.bindings import BindingUse, binding_uses
from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array, dtype_of, holds, is_float, is_nameless_form, round_to, wrap
from dimopt.interp.encoding import bit_width
from dimopt.interp.errors import Origin, Size, SizeMismatch, Trap
from dimopt.interp.layouts import laid_out
from dimopt.interp.machine import Machine
from dimopt.interp.tensors import Input, Tensor, format_shape
from dimopt.ir import (
    ContainerType,
    FloatType,
    FunctionLike,
    IntegralType,
    MemRefType,
    Shape,
    ShapedType,
    Type,
    UnrankedMemRefType,
    UsageError,
    Value,
    VectorType,
    element_type,
)

# A run on one thread has no use for these, so the caller gives nothing for them.
_HANDLE_TYPES = ("!hal.fence", "!hal.device")


class Signature:
    def __init__(self, function: FunctionLike, former_uses: Sequence[BindingUse] = ()) -> None:
        """A binding of `former_uses` is an input, and an output, even if it is no longer opened."""
        self.function = function
        self.data_arguments: list[Value] = [
            argument
            for argument in function.code.entry.arguments
            if str(argument.type) not in _HANDLE_TYPES
        ]
        self.binding_uses = [*former_uses, *binding_uses(function)]
        self.writable_bindings = sorted(
            {use.number for use in self.binding_uses if use.is_writable}
        )

    def place_bindings(self, input_count: int) -> dict[int, int]:
        """Which of the inputs after the arguments each binding is.

        That is its number. If the function skips some numbers, their inputs may be left out.
        """
        numbers = sorted({use.number for use in self.binding_uses})
        spare = input_count - len(self.data_arguments)
        if numbers and spare > numbers[-1]:
            return {number: number for number in numbers}
        if spare == len(numbers):
            return {number: place for place, number in enumerate(numbers)}
        wanted = [str(argument.type) for argument in self.data_arguments]
        wanted += [f"binding {number}" for number in numbers]
        raise UsageError(
            f"@{self.function.symbol} takes {len(wanted)} input{'s' * (len(wanted) != 1)} "
            f"({', '.join(wanted)}), but is given {input_count}"
        )


def as_tensor(given: Any) -> Tensor:
    if isinstance(given, Tensor):
        return given
    data = np.asarray(given)
    return Tensor(data if data.dtype.isnative else data.astype(data.dtype.newbyteorder("=")))


def as_elements(data: Array, element: Type) -> Array | None:
    """`data` as `element`s, if it holds just that: only signedness or a dtype's name may differ."""
    dtype = dtype_of(element)
    if isinstance(element, IntegralType) and data.dtype.kind in "iubO":
        fits = data.itemsize == dtype.itemsize and _misfit(data, element) is None
        return wrap(data, element) if fits else None
    if is_nameless_form(data.dtype, dtype):
        width = bit_width(element)
        return None if width < 8 and (data.view(np.uint8) >> width).any() else data.view(dtype)
    return data if data.dtype == dtype else None


def _misfit(data: Array, element: Type) -> int | None:
    """An integer of `data` that `element` cannot hold, whether signed or unsigned."""
    if not isinstance(element, IntegralType) or data.dtype.kind not in "iuO" or not data.size:
        return None
    if data.dtype.kind != "O" and 8 * data.itemsize <= element.width:
        return None
    return next((n for n in (int(data.min()), int(data.max())) if not holds(element, n)), None)


def _as_scalar(data: Array, type_: Type) -> Array | None:
    """A number of any dtype as a scalar of `type_`, if it is in range."""
    if isinstance(type_, IntegralType) and data.dtype.kind in "iubO":
        number = int(data.item())
        return wrap(number, type_) if holds(type_, number) else None
    if isinstance(type_, FloatType) and (data.dtype.kind in "iu" or is_float(data.dtype)):
        return round_to(data, dtype_of(type_))
    return as_elements(data, type_)


def fitted_input(value: Tensor, type_: Type) -> Tensor:
    """`value` as a scalar or a container of `type_`, or else a trap that names the input."""
    origin = value.origin
    element, is_container = element_type(type_), isinstance(type_, ContainerType)
    shape: Shape = type_.shape if isinstance(type_, ShapedType) else value.shape * is_container
    data = as_elements(value.data, element) if value.shape else _as_scalar(value.data, element)
    found = f"{format_shape(value.shape)} of {value.dtype}" if value.shape else str(value.data)
    message = f"needs {origin or 'its source'} to be a '{type_}', but it is {found}"
    if data is None and value.shape and (number := _misfit(value.data, element)) is not None:
        raise Trap(f"{message}, and {number} is not an {element}")
    if data is None or len(shape) != len(value.shape):
        raise Trap(message)
    for axis, (size, fixed) in enumerate(zip(value.shape, shape, strict=True)):
        if fixed is not None and size != fixed:
            given = Size(size, None, axis, origin and origin._replace(axis=axis))
            raise SizeMismatch(message, given, Size(fixed))
    fitted = Tensor(data, value.undefined)
    return Input(fitted, origin) if origin else fitted


def bind_argument(argument: Value, given: Any, machine: Machine) -> Tensor | Buffer:
    type_, origin = argument.type, Origin("argument", argument.index)
    value: Tensor = Input(as_tensor(given), origin)
    if not isinstance(type_, ContainerType | IntegralType | FloatType):
        return value  # The op that unwraps it checks it.
    if isinstance(type_, VectorType):
        type_ = VectorType(machine.vector_shape(type_), type_.element)
    value = fitted_input(value, type_)
    if not isinstance(type_, MemRefType | UnrankedMemRefType):
        return value
    buffer = laid_out(value, type_, machine.budget)
    buffer.origin = origin
    return buffer


def output_types(function: FunctionLike) -> list[Type]:
    """Of the results that hold data, and then of the memref arguments."""
    signature = function.function_type
    results = [type_ for type_ in signature.results if str(type_) not in _HANDLE_TYPES]
    return results + [t for t in signature.inputs if isinstance(t, MemRefType | UnrankedMemRefType)]
