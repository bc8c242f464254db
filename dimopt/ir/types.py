"""The builtin types, and the stand-in for types of other dialects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Literal, Self

from dimopt.ir.floats import FLOAT_FORMATS, FloatFormat
from dimopt.ir.interned import Formatter, Interned, format_pieces

if TYPE_CHECKING:
    from dimopt.ir.attributes import Attribute

Shape = tuple[int | None, ...]
"""The size of each axis, with None for `?`."""

Signedness = Literal["", "s", "u"]


class Type(Interned):
    """The type of a value."""


class IntegralType(Type):
    """An integer type or `index`."""

    width: int
    signedness: Signedness

    def unsigned(self, value: int) -> int:
        """`value` wrapped to this width and read as unsigned."""
        return value & ((1 << self.width) - 1)

    def signed(self, value: int) -> int:
        """`value` wrapped to this width and read as two's complement."""
        half = 1 << self.width >> 1
        return self.unsigned(value + half) - half


class IntegerType(IntegralType):
    __match_args__ = ("width", "signedness")

    def __new__(cls, width: int, signedness: Signedness = "") -> Self:
        return cls._intern(width, signedness)

    def to_text(self, show: Formatter) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(IntegralType):
    """Sizes and positions. dimopt takes them to be 64 bits wide."""

    width = 64
    signedness = ""

    def __new__(cls) -> Self:
        return cls._intern()

    def to_text(self, show: Formatter) -> str:
        return "index"


class FloatType(Type):
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        return cls._intern(name)

    @cached_property
    def format(self) -> FloatFormat:
        return FLOAT_FORMATS[self.name]

    @cached_property
    def width(self) -> int:
        return self.format.width

    def to_text(self, show: Formatter) -> str:
        return self.name


class NoneType(Type):
    def __new__(cls) -> Self:
        return cls._intern()

    def to_text(self, show: Formatter) -> str:
        return "none"


class ComplexType(Type):
    __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        return cls._intern(element)

    def to_text(self, show: Formatter) -> str:
        return f"complex<{show(self.element)}>"


class TupleType(Type):
    __match_args__ = ("members",)
    members: tuple[Type, ...]

    def __new__(cls, members: Iterable[Type]) -> Self:
        return cls._intern(tuple(members))

    def to_text(self, show: Formatter) -> str:
        return f"tuple<{', '.join(map(show, self.members))}>"


class FunctionType(Type):
    __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return cls._intern(tuple(inputs), tuple(results))

    def to_text(self, show: Formatter) -> str:
        return f"({', '.join(map(show, self.inputs))}) -> {format_results(self.results, show)}"


def format_results(types: Sequence[Type], show: Formatter) -> str:
    """What follows an arrow: parentheses unless there is just one plain type."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return show(types[0])
    return f"({', '.join(map(show, types))})"


class ContainerType(Type):
    """A tensor, memref or vector, ranked or not."""

    element: Type

    def with_element(self, element: Type) -> Self:
        fields = zip(self.__match_args__, self.parts, strict=True)
        return self._intern(*(element if name == "element" else part for name, part in fields))


class ShapedType(ContainerType):
    """A container whose rank is known."""

    shape: Shape

    @cached_property
    def rank(self) -> int:
        return len(self.shape)

    @cached_property
    def dynamic_axes(self) -> tuple[int, ...]:
        return tuple(axis for axis, size in enumerate(self.shape) if size is None)

    @cached_property
    def static_shape(self) -> tuple[int, ...] | None:
        """The shape, if no axis is dynamic."""
        sizes = tuple(size for size in self.shape if size is not None)
        return sizes if len(sizes) == self.rank else None

    @property
    def element_count(self) -> int | None:
        return None if self.static_shape is None else prod(self.static_shape)

    def with_shape(self, shape: Iterable[int | None]) -> Self:
        return self._intern(tuple(shape), *self.parts[1:])

    def _format_shape(self, show: Formatter) -> str:
        sizes = ["?x" if size is None else f"{size}x" for size in self.shape]
        return "".join(sizes) + show(self.element)


class TensorType(ShapedType):
    """A ranked tensor."""

    __match_args__ = ("shape", "element", "encoding")
    encoding: Attribute | None

    def __new__(
        cls, shape: Iterable[int | None], element: Type, encoding: Attribute | None = None
    ) -> Self:
        return cls._intern(tuple(shape), element, encoding)

    def to_text(self, show: Formatter) -> str:
        encoding = f", {show(self.encoding)}" if self.encoding else ""
        return f"tensor<{self._format_shape(show)}{encoding}>"


class UnrankedTensorType(ContainerType):
    __match_args__ = ("element",)

    def __new__(cls, element: Type) -> Self:
        return cls._intern(element)

    def to_text(self, show: Formatter) -> str:
        return f"tensor<*x{show(self.element)}>"


class MemRefType(ShapedType):
    """A ranked memref. None stands for the identity layout and for the default space."""

    __match_args__ = ("shape", "element", "layout", "space")
    layout: Attribute | None
    space: Attribute | None

    def __new__(
        cls,
        shape: Iterable[int | None],
        element: Type,
        layout: Attribute | None = None,
        space: Attribute | None = None,
    ) -> Self:
        return cls._intern(tuple(shape), element, layout, space)

    def to_text(self, show: Formatter) -> str:
        extras = [f", {extra.to_brief_text(show)}" for extra in (self.layout, self.space) if extra]
        return f"memref<{self._format_shape(show)}{''.join(extras)}>"


class UnrankedMemRefType(ContainerType):
    __match_args__ = ("element", "space")
    space: Attribute | None

    def __new__(cls, element: Type, space: Attribute | None = None) -> Self:
        return cls._intern(element, space)

    def to_text(self, show: Formatter) -> str:
        space = f", {self.space.to_brief_text(show)}" if self.space else ""
        return f"memref<*x{show(self.element)}{space}>"


class VectorType(ShapedType):
    __match_args__ = ("shape", "element", "scalable_axes")
    scalable_axes: tuple[int, ...]

    def __new__(
        cls, shape: Iterable[int | None], element: Type, scalable_axes: Iterable[int] = ()
    ) -> Self:
        return cls._intern(tuple(shape), element, tuple(scalable_axes))

    def to_text(self, show: Formatter) -> str:
        sizes = [
            f"[{size}]x" if axis in self.scalable_axes else f"{size}x"
            for axis, size in enumerate(self.shape)
        ]
        return f"vector<{''.join(sizes)}{show(self.element)}>"


class OpaqueType(Type):
    """`!name<body>` of another dialect, kept as written. `body` includes its brackets."""

    __match_args__ = ("name", "body")
    name: str
    body: tuple[str | Interned, ...]

    def __new__(cls, name: str, body: Iterable[str | Interned] = ()) -> Self:
        return cls._intern(name, tuple(body))

    def to_text(self, show: Formatter) -> str:
        return f"!{self.name}{format_pieces(self.body, show)}"


INDEX = IndexType()
I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))


def element_type(type_: Type) -> Type:
    """The element of a container, or the type itself."""
    return type_.element if isinstance(type_, ContainerType) else type_


def with_element(type_: Type, element: Type) -> Type:
    """The same container around another element; for a scalar, just `element`."""
    return type_.with_element(element) if isinstance(type_, ContainerType) else element


def shapes_compatible(a: Shape, b: Shape) -> bool:
    """Whether the ranks are equal and no two static sizes disagree."""
    return len(a) == len(b) and all(
        x is None or y is None or x == y for x, y in zip(a, b, strict=True)
    )
