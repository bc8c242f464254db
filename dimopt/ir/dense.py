"""Attributes that hold the elements of a tensor or vector."""

from __future__ import annotations

from binascii import hexlify, unhexlify
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from dimopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, format_integer
from dimopt.ir.interned import Formatter
from dimopt.ir.limits import MAX_NESTING
from dimopt.ir.strings import bare_or_quoted
from dimopt.ir.types import I1, ComplexType, FloatType, IntegralType, ShapedType, Type

Scalar = IntegerAttr | FloatAttr

# Above this many elements MLIR prints hexadecimal.
_LONGEST_LIST = 100


def storage_size(element: Type) -> int:
    """The bytes that one element takes in `DenseAttr.data`."""
    if isinstance(element, ComplexType):
        return 2 * storage_size(element.element)
    assert isinstance(element, IntegralType | FloatType)
    return max((element.width + 7) // 8, 1)


def scalar_bytes(scalar: Scalar) -> bytes:
    bits = scalar.bits if isinstance(scalar, FloatAttr) else scalar.unsigned
    return bits.to_bytes(storage_size(scalar.type), "little")


def _scalar(data: bytes, type_: Type) -> Scalar:
    bits = int.from_bytes(data, "little")
    if isinstance(type_, FloatType):
        return FloatAttr.from_bits(bits & ((1 << type_.width) - 1), type_)
    assert isinstance(type_, IntegralType)
    return IntegerAttr(bits, type_)


def _format_element(data: bytes, type_: Type) -> str:
    if isinstance(type_, ComplexType):
        half = len(data) // 2
        real, imaginary = (_format_element(d, type_.element) for d in (data[:half], data[half:]))
        return f"({real},{imaginary})"
    scalar = _scalar(data, type_)
    if isinstance(scalar, FloatAttr):
        return scalar.type.format.to_text(scalar.bits)
    return format_integer(scalar.value, scalar.type)


class DenseAttr(Attribute):
    """`dense<...>`: little-endian elements in row-major order, each padded to whole bytes.

    A splat holds one element, however large its type is.
    """

    __match_args__ = ("data", "type")
    data: bytes
    type: ShapedType

    def __new__(cls, data: bytes, type_: ShapedType) -> Self:
        size = storage_size(type_.element)
        if type_.element_count == 0:
            data = b""
        elif data.endswith(data[:size]) and data.startswith(memoryview(data)[size:]):
            data = data[:size]
        return cls._intern(data, type_)

    @classmethod
    def of(cls, scalars: Iterable[Scalar], type_: ShapedType) -> Self:
        """From every element, or from a single one for a splat."""
        return cls(b"".join(map(scalar_bytes, scalars)), type_)

    @property
    def is_splat(self) -> bool:
        return len(self.data) == storage_size(self.type.element)

    @property
    def splat(self) -> Scalar | None:
        """The value of every element, if they are equal and not complex."""
        return self.scalar_at(0) if self.is_splat else None

    def scalar_at(self, flat_index: int) -> Scalar | None:
        """The element at a row-major position; None if the elements are complex."""
        element = self.type.element
        if isinstance(element, ComplexType):
            return None
        size = storage_size(element)
        start = 0 if self.is_splat else flat_index * size
        return _scalar(self.data[start : start + size], element)

    def parts_at(self, flat_index: int) -> list[Scalar]:
        """The real and imaginary parts of the complex element at a row-major position."""
        assert isinstance(self.type.element, ComplexType)
        part = self.type.element.element
        size = storage_size(part)
        start = 0 if self.is_splat else 2 * flat_index * size
        return [_scalar(self.data[at : at + size], part) for at in (start, start + size)]

    def to_text(self, show: Formatter) -> str:
        element, size = self.type.element, storage_size(self.type.element)
        # Eras disagree on how i1 is packed in hexadecimal, while all of them read a list.
        is_long = len(self.data) > _LONGEST_LIST * size and element is not I1
        if is_long or (self.type.rank > MAX_NESTING and not self.is_splat):
            return f'dense<"0x{hexlify(self.data).upper().decode()}"> : {show(self.type)}'
        starts = range(0, len(self.data), size)
        items = [_format_element(self.data[start : start + size], element) for start in starts]
        if len(items) > 1:
            items = _nest(items, self.type.static_shape or ())
        return f"dense<{''.join(items)}> : {show(self.type)}"


def _nest(items: list[str], shape: Sequence[int]) -> list[str]:
    for size in reversed(shape):
        items = [f"[{', '.join(items[i : i + size])}]" for i in range(0, len(items), size)]
    return items


class Resource:
    """A named blob from a file's `{-# ... #-}` section, kept as text until it is needed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.literal: str | None = None  # `"0x..."`: four bytes of alignment, then the data.

    @cached_property
    def data(self) -> bytes | None:
        """The blob's bytes, or None if the file came without it."""
        return unhexlify(self.literal[11:-1]) if self.literal else None


class DenseResourceAttr(Attribute):
    __match_args__ = ("resource", "type")
    resource: Resource
    type: ShapedType

    def __new__(cls, resource: Resource, type_: ShapedType) -> Self:
        return cls._intern(resource, type_)

    def to_text(self, show: Formatter) -> str:
        return f"dense_resource<{bare_or_quoted(self.resource.name)}> : {show(self.type)}"
