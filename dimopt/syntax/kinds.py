"""Kinds of inherent attribute: each one's plain Python value, and its text in a custom form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from dimopt.ir.affine_map import AffineMap
from dimopt.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    IntegerAttr,
    OpaqueAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from dimopt.ir.fields import AttrCodec
from dimopt.ir.interned import Formatter, format_pieces
from dimopt.ir.strings import bare_or_quoted
from dimopt.ir.types import I32, I64, INDEX, IntegralType, Type
from dimopt.syntax.cursor import is_bare, is_number, is_string
from dimopt.syntax.parser import Parser

V = TypeVar("V")
A = TypeVar("A", bound=Attribute)
T = TypeVar("T", bound=Type)


class Kind(AttrCodec[V]):
    """By default, the attribute is written in full."""

    def is_next(self, parser: Parser) -> bool:
        """Whether the text ahead is one. Asked where it opens an optional group."""
        word = parser.peek()
        return (
            word in ("[", "-", "true", "false", "unit")
            or word[:1] in ("#", "@", '"')
            or is_number(word)
            or (word[-1:] == ">" and word[0].isalpha())
        )

    def read(self, parser: Parser) -> Attribute | None:
        return parser.attribute()

    def to_text(self, attribute: Any, show: Formatter) -> str:
        return show(attribute)


class Raw(Kind[A]):
    """An attribute of a given class, which is its own value."""

    def __init__(self, of: type[A], description: str = "") -> None:
        self.of = of
        self.description = description or f"{of.__name__.removesuffix('Attr')} attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, self.of)

    def decode(self, attribute: A) -> A:
        return attribute

    def encode(self, value: A) -> Attribute:
        return value


class Stripped(Raw[OpaqueAttr]):
    """`#name<...>` of some dialect, written as just `<...>` unless it has an alias."""

    def __init__(self, name: str) -> None:
        super().__init__(OpaqueAttr, f"#{name} attribute")
        self.name = name

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, OpaqueAttr) and attribute.name[1:] == self.name

    def is_next(self, parser: Parser) -> bool:
        return parser.peek()[:1] in ("<", "#")

    def read(self, parser: Parser) -> Attribute:
        return parser.stripped_attribute(self.name)

    def to_text(self, attribute: OpaqueAttr, show: Formatter) -> str:
        text = show(attribute)
        return format_pieces(attribute.body, show) if text.startswith(f"#{self.name}<") else text


class Integer(Kind[int]):
    """An integer of a fixed type, which the custom form leaves out."""

    def __init__(self, type_: IntegralType) -> None:
        self.type = type_
        noun = "index" if type_ is INDEX else f"{type_.width}-bit signless integer"
        self.description = f"{noun} attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and attribute.type is self.type

    def decode(self, attribute: IntegerAttr) -> int:
        return attribute.value

    def encode(self, value: int) -> Attribute:
        return IntegerAttr(value, self.type)

    def is_next(self, parser: Parser) -> bool:
        return parser.at_integer()

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.integer(self.type.width + 1))

    def to_text(self, attribute: IntegerAttr, show: Formatter) -> str:
        return str(attribute.value)


class _Bool(Kind[bool]):
    description = "bool attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return attribute in (TRUE, FALSE)

    def decode(self, attribute: Attribute) -> bool:
        return attribute is TRUE

    def encode(self, value: bool) -> Attribute:
        return TRUE if value else FALSE

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.keyword("true", "false") == "true")


class _Presence(Kind[bool]):
    """A unit attribute. As the anchor of a group it has no text of its own."""

    description = "unit attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return attribute is UNIT

    def decode(self, attribute: Attribute) -> bool:
        return True

    def encode(self, value: bool) -> Attribute | None:
        return UNIT if value else None

    def read(self, parser: Parser) -> Attribute:
        return UNIT


class _Text(Kind[str]):
    description = "string attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, StringAttr)

    def decode(self, attribute: StringAttr) -> str:
        return attribute.value

    def encode(self, value: str) -> Attribute:
        return StringAttr(value)

    def is_next(self, parser: Parser) -> bool:
        return is_string(parser.peek()) and parser.peek(1) != "("  # Else it starts a generic op.

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.string())


class _SymbolName(_Text):
    def is_next(self, parser: Parser) -> bool:
        return parser.peek()[:1] == "@"

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.symbol_name())

    def to_text(self, attribute: Any, show: Formatter) -> str:
        return f"@{bare_or_quoted(self.decode(attribute))}"


class _FlatSymbol(_SymbolName):
    description = "flat symbol reference attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, SymbolRefAttr) and len(attribute.path) == 1

    def decode(self, attribute: Any) -> str:
        return str(attribute.path[0])

    def encode(self, value: str) -> Attribute:
        return SymbolRefAttr(value)


class _Visibility(_Text):
    def is_next(self, parser: Parser) -> bool:
        return parser.peek() in ("public", "private", "nested")

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.keyword("public", "private", "nested"))

    def to_text(self, attribute: StringAttr, show: Formatter) -> str:
        return attribute.value


class TypeOf(Kind[T]):
    """An attribute that holds a type of a given class."""

    def __init__(self, of: type[T]) -> None:
        self.of = of
        self.description = "type attribute" + ("" if of is Type else f" of {of.__name__}")

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, TypeAttr) and isinstance(attribute.value, self.of)

    def decode(self, attribute: Any) -> T:
        type_: T = attribute.value
        return type_

    def encode(self, value: T) -> Attribute:
        return TypeAttr(value)

    def read(self, parser: Parser) -> Attribute:
        return TypeAttr(parser.type())


class IntegerArray(Kind[Sequence[int]]):
    """`array<i64: 1, 2>`, written `[1, 2]`."""

    def __init__(self, element: IntegralType) -> None:
        self.element = element
        self.description = f"{element} dense array attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and attribute.element is self.element

    def decode(self, attribute: DenseArrayAttr) -> Sequence[int]:
        return attribute.values

    def encode(self, value: Sequence[int]) -> Attribute:
        return DenseArrayAttr(value, self.element)

    def read(self, parser: Parser) -> Attribute:
        return self.encode(parser.bracketed("[", lambda: parser.integer(self.element.width)))

    def to_text(self, attribute: DenseArrayAttr, show: Formatter) -> str:
        return str(list(attribute.values))


class ListOf(Kind[Sequence[V]]):
    """`[a, b]`, whose items are all of one kind and are written in full."""

    def __init__(self, item: AttrCodec[V]) -> None:
        self.item = item
        self.description = f"array of {item.description}"
        self._decoded: dict[ArrayAttr, tuple[V, ...]] = {}
        self._encoded: dict[tuple[object, ...], ArrayAttr] = {}

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ArrayAttr) and all(map(self.item.accepts, attribute.items))

    def decode(self, attribute: ArrayAttr) -> Sequence[V]:
        if attribute not in self._decoded:
            self._decoded[attribute] = tuple(map(self.item.decode, attribute.items))
        return self._decoded[attribute]

    def encode(self, value: Sequence[V]) -> Attribute:
        items = [*value]
        key = tuple([tuple(each) if isinstance(each, list | range) else each for each in items])
        if key not in self._encoded:
            self._encoded[key] = ArrayAttr(self.item.encode(each) or UNIT for each in items)
        return self._encoded[key]


class Choice(Kind[str]):
    """One of some keywords, stored as its position among them."""

    def __init__(self, keywords: str, type_: IntegralType = I64) -> None:
        self.keywords = keywords.split()
        self.attributes: list[Attribute] = [
            IntegerAttr(n, type_) for n in range(len(self.keywords))
        ]
        self.description = f"one of {', '.join(self.keywords)}"

    def accepts(self, attribute: Attribute) -> bool:
        return attribute in self.attributes

    def decode(self, attribute: Attribute) -> str:
        return self.keywords[self.attributes.index(attribute)]

    def encode(self, value: str) -> Attribute:
        return self.attributes[self.keywords.index(value)]

    def is_next(self, parser: Parser) -> bool:
        return parser.peek() in self.keywords

    def read(self, parser: Parser) -> Attribute:
        if is_string(parser.peek()) and parser.peek()[1:-1] in self.keywords:
            return self.encode(parser.string())
        return self.encode(parser.keyword(*self.keywords))

    def to_text(self, attribute: Attribute, show: Formatter) -> str:
        return self.decode(attribute)


class DialectChoice(Choice):
    """One of some keywords, stored as a dialect's attribute: `template` is like `#gpu<dim {}>`."""

    def __init__(self, template: str, keywords: str) -> None:
        super().__init__(keywords)
        name, _, body = template.partition("<")
        self.attributes = [OpaqueAttr(name, [f"<{body.format(word)}"]) for word in self.keywords]


class Flags(Kind[frozenset[str]]):
    """A set of keywords, stored as `#name<a,b>` and written `<a,b>`. `every` names the full set."""

    def __init__(self, name: str, keywords: str, separator: str = ",", every: str = "") -> None:
        self.name = f"#{name}"
        self.keywords = keywords.split()
        self.separator = separator
        self.meanings = {"none": [], **{word: [word] for word in self.keywords}}
        self.every = every
        if every:
            self.meanings[every] = self.keywords
        self.description = f"{self.name} of {', '.join(self.meanings)}"

    def _words(self, attribute: OpaqueAttr) -> list[str]:
        return [word.strip() for word in attribute.text.split(",")]

    def accepts(self, attribute: Attribute) -> bool:
        return (
            isinstance(attribute, OpaqueAttr)
            and attribute.name == self.name
            and all(word in self.meanings for word in self._words(attribute))
        )

    def decode(self, attribute: OpaqueAttr) -> frozenset[str]:
        return frozenset(flag for word in self._words(attribute) for flag in self.meanings[word])

    def encode(self, value: frozenset[str]) -> Attribute:
        words = [word for word in self.keywords if word in value]
        is_full = self.every and words == self.keywords
        text = self.every if is_full else self.separator.join(words) or "none"
        return OpaqueAttr(self.name, [f"<{text}>"])

    def read(self, parser: Parser) -> Attribute:
        if parser.peek() != "<" and not is_bare(parser.peek()):
            return parser.attribute()
        words = parser.bracketed("<", lambda: parser.keyword(*self.meanings))
        return self.encode(frozenset(flag for word in words for flag in self.meanings[word]))

    def to_text(self, attribute: OpaqueAttr, show: Formatter) -> str:
        return show(self.encode(self.decode(attribute))).removeprefix(self.name)


ANY = Raw(Attribute, "any attribute")
ARRAY = Raw(ArrayAttr)
MAP = Raw(AffineMap)
MAPS = ListOf(MAP)
INT32, INT64, INDEX_INT = Integer(I32), Integer(I64), Integer(INDEX)
INT32_ARRAY, INT64_ARRAY = IntegerArray(I32), IntegerArray(I64)
BOOL = _Bool()
PRESENT = _Presence()
"""For `Attr(PRESENT, default=False)`."""
STRING = _Text()
SYMBOL_NAME = _SymbolName()
SYMBOL = _FlatSymbol()
SYMBOL_PATH = Raw(SymbolRefAttr, "symbol reference attribute")
VISIBILITY = _Visibility()
TYPE = TypeOf(Type)
