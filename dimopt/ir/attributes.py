"""The builtin attributes, and the stand-in for attributes of other dialects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

from dimopt.ir.interned import PLAIN, Formatter, Interned, format_pieces
from dimopt.ir.strings import bare_or_quoted, quote
from dimopt.ir.types import F64, I1, I64, FloatType, IntegralType, Type


class Attribute(Interned):
    """A compile-time value."""

    def to_brief_text(self, show: Formatter) -> str:
        """Its text inside an array, where `: i64` and `: f64` are left out."""
        return show(self)


class IntegerAttr(Attribute):
    """`value` is the signed reading (so `true` is -1), unless the type is unsigned."""

    __match_args__ = ("value", "type")
    value: int
    type: IntegralType

    def __new__(cls, value: int, type_: IntegralType = I64) -> Self:
        wrap = type_.unsigned if type_.signedness == "u" else type_.signed
        return cls._intern(wrap(value), type_)

    @property
    def unsigned(self) -> int:
        return self.type.unsigned(self.value)

    def to_text(self, show: Formatter) -> str:
        if self.type is I1:
            return format_integer(self.value, I1)
        return f"{format_integer(self.value, self.type)} : {show(self.type)}"

    def to_brief_text(self, show: Formatter) -> str:
        return str(self.value) if self.type is I64 else show(self)


def format_integer(value: int, type_: IntegralType) -> str:
    if type_ is I1:
        return "true" if value else "false"
    # Python refuses to write an integer of more than 4300 decimal digits.
    return str(value) if value.bit_length() < 10_000 else hex(value)


class FloatAttr(Attribute):
    """Held as bits, so that -0.0 and each NaN are values of their own."""

    __match_args__ = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, value: float, type_: FloatType = F64) -> Self:
        return cls._intern(type_.format.encode(value), type_)

    @classmethod
    def from_bits(cls, bits: int, type_: FloatType) -> Self:
        return cls._intern(bits, type_)

    @cached_property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    @property
    def is_exact(self) -> bool:
        """Whether `value` is the number itself, which for f80 and f128 it may not be."""
        return self.type.width <= 64 or self.type.format.encode(self.value) == self.bits

    def to_text(self, show: Formatter) -> str:
        return f"{self.type.format.to_text(self.bits)} : {show(self.type)}"

    def to_brief_text(self, show: Formatter) -> str:
        digits = self.type.format.to_text(self.bits)
        return digits if self.type is F64 and "." in digits else show(self)


class StringAttr(Attribute):
    __match_args__ = ("value", "type")
    value: str
    type: Type | None

    def __new__(cls, value: str, type_: Type | None = None) -> Self:
        return cls._intern(value, type_)

    def to_text(self, show: Formatter) -> str:
        return quote(self.value) + (f" : {show(self.type)}" if self.type else "")


class UnitAttr(Attribute):
    def __new__(cls) -> Self:
        return cls._intern()

    def to_text(self, show: Formatter) -> str:
        return "unit"


class TypeAttr(Attribute):
    __match_args__ = ("value",)
    value: Type

    def __new__(cls, value: Type) -> Self:
        return cls._intern(value)

    def to_text(self, show: Formatter) -> str:
        return show(self.value)


class SymbolRefAttr(Attribute):
    """`@a` or `@a::@b`."""

    __match_args__ = ("path",)
    path: tuple[str, ...]

    def __new__(cls, *path: str) -> Self:
        return cls._intern(path)

    def to_text(self, show: Formatter) -> str:
        return "::".join(f"@{bare_or_quoted(name)}" for name in self.path)


class ArrayAttr(Attribute):
    __match_args__ = ("items",)
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> Self:
        return cls._intern(tuple(items))

    def to_text(self, show: Formatter) -> str:
        return f"[{', '.join([item.to_brief_text(show) for item in self.items])}]"


class DictionaryAttr(Attribute):
    __match_args__ = ("entries",)
    entries: tuple[tuple[str, Attribute], ...]

    def __new__(cls, entries: Mapping[str, Attribute]) -> Self:
        return cls._intern(tuple(sorted(entries.items())))

    def to_text(self, show: Formatter) -> str:
        return f"{{{format_entries(self.entries, show)}}}"


def format_entries(entries: Iterable[tuple[str, Attribute]], show: Formatter) -> str:
    return ", ".join(
        [
            bare_or_quoted(name) if value is UNIT else f"{bare_or_quoted(name)} = {show(value)}"
            for name, value in entries
        ]
    )


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. Integers are held as `IntegerAttr.value` is, and floats as bits."""

    __match_args__ = ("values", "element")
    values: tuple[int, ...]
    element: IntegralType | FloatType

    def __new__(cls, values: Iterable[int], element: IntegralType | FloatType = I64) -> Self:
        return cls._intern(tuple(values), element)

    def to_text(self, show: Formatter) -> str:
        element = self.element
        if isinstance(element, FloatType):
            items = [element.format.to_text(bits) for bits in self.values]
        else:
            items = [format_integer(value, element) for value in self.values]
        return f"array<{show(element)}{': ' if items else ''}{', '.join(items)}>"


class StridedLayoutAttr(Attribute):
    """A memref layout, with None for `?`."""

    __match_args__ = ("strides", "offset")
    strides: tuple[int | None, ...]
    offset: int | None

    def __new__(cls, strides: Iterable[int | None], offset: int | None = 0) -> Self:
        return cls._intern(tuple(strides), offset)

    def to_text(self, show: Formatter) -> str:
        *strides, offset = ("?" if n is None else str(n) for n in (*self.strides, self.offset))
        return f"strided<[{', '.join(strides)}]{'' if offset == '0' else f', offset: {offset}'}>"


class LocationAttr(Attribute):
    """`loc(...)`, as its text around the locations and attributes nested in it."""

    __match_args__ = ("pieces",)
    pieces: tuple[str | Attribute, ...]

    def __new__(cls, *pieces: str | Attribute) -> Self:
        return cls._intern(pieces)

    def to_text(self, show: Formatter) -> str:
        return f"loc({self._inside(show)})"

    def _inside(self, show: Formatter) -> str:
        texts = []
        for piece in self.pieces:
            text = piece if isinstance(piece, str) else show(piece)
            is_wrapped = isinstance(piece, LocationAttr) and text.startswith("loc(")
            texts.append(text[4:-1] if is_wrapped else text)
        return "".join(texts)


class OpaqueAttr(Attribute):
    """`#name<body> : type` of another dialect, kept as written. `body` includes its brackets.

    `name` keeps its `#`; the builtin forms that no pass looks into (`sparse`, `distinct[0]`)
    have none.
    """

    __match_args__ = ("name", "body", "type")
    name: str
    body: tuple[str | Interned, ...]
    type: Type | None

    def __new__(
        cls, name: str, body: Iterable[str | Interned] = (), type_: Type | None = None
    ) -> Self:
        return cls._intern(name, tuple(body), type_)

    @cached_property
    def text(self) -> str:
        """What stands between the outer brackets, with aliases written out."""
        return format_pieces(self.body, PLAIN)[1:-1]

    def to_text(self, show: Formatter) -> str:
        suffix = f" : {show(self.type)}" if self.type else ""
        return f"{self.name}{format_pieces(self.body, show)}{suffix}"


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)


def attribute_type(attribute: Attribute) -> Type | None:
    """The type of the value that an attribute stands for, if it has one."""
    type_: Type | None = getattr(attribute, "type", None)
    return type_


def dialect_attribute_name(attribute: Attribute) -> str | None:
    """`gpu.thread` for `#gpu.thread<x>`. None for a builtin attribute."""
    if isinstance(attribute, OpaqueAttr) and attribute.name[0] == "#":
        return attribute.name[1:]
    return None
