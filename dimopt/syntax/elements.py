"""The elements of a format string. Each both reads its text and writes it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from dimopt.ir.eras import Era
from dimopt.ir.fields import AttrField, Field
from dimopt.ir.operation import Operation
from dimopt.ir.schema import as_sequence
from dimopt.ir.types import FunctionType, Type
from dimopt.syntax.draft import Draft
from dimopt.syntax.kinds import PRESENT, Kind
from dimopt.syntax.op_parser import OpParser
from dimopt.syntax.op_printer import Printer


class Element:
    space = ""
    """What is written ahead of it."""
    needs_attributes = False
    """Whether it writes nothing for an op that has no attributes, so the printer may skip it."""

    def is_next(self, parser: OpParser) -> bool:
        """Whether its text comes next. Asked of the first element of an optional group."""
        raise NotImplementedError

    def is_present(self, op: Any) -> bool:
        """Whether it has something to write. Asked of the anchor of an optional group."""
        raise NotImplementedError

    def read(self, parser: OpParser, draft: Draft) -> None:
        raise NotImplementedError

    def write(self, printer: Printer, op: Any) -> None:
        raise NotImplementedError

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        """The keys of the attributes that it writes, each with the eras in which it does."""
        return iter(())


class Directive(Element):
    """Hand-written syntax: `custom<Name>($a, $b)` finds the subclass called `Name`.

    The attributes among its arguments are left out of `attr-dict`.
    """

    by_name: ClassVar[dict[str, type[Directive]]] = {}

    def __init_subclass__(cls) -> None:
        if Directive.by_name.setdefault(cls.__name__, cls).__module__ != cls.__module__:
            raise TypeError(f"there is already a directive called {cls.__name__}")

    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = fields
        self.names = [field.name for field in fields]

    def is_present(self, op: Any) -> bool:
        return any(getattr(op, name) not in (None, False, ()) for name in self.names)

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        return ((field.key, eras) for field in self.fields if isinstance(field, AttrField))


class Literal(Element):
    def __init__(self, word: str) -> None:
        self.word = word

    def is_next(self, parser: OpParser) -> bool:
        return parser.words[parser.position] == self.word

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.words[parser.position] != self.word:
            raise parser.error(f"expected '{self.word}'")
        parser.position += 1

    def write(self, printer: Printer, op: Operation) -> None:
        printer.write(self.word)


class Blank(Element):
    """Only its `space`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        pass

    def write(self, printer: Printer, op: Operation) -> None:
        pass


Steps = list[tuple[str, Callable[[Printer, Any], None] | None]]
"""Elements made ready to print: the `write` of each, after the fixed text that leads up to it."""


def steps_of(elements: Sequence[Element], text: str = "", is_bare: bool = False) -> Steps:
    """They start with `text`. With `is_bare`, they are only for ops that have no attributes."""
    steps: Steps = []
    for element in elements:
        text += element.space
        if isinstance(element, Literal):
            text += element.word
        elif not (isinstance(element, Blank) or (is_bare and element.needs_attributes)):
            steps.append((text, element.write))
            text = ""
    return [*steps, (text, None)] if text else steps


class FieldElement(Element):
    def __init__(self, field: Field) -> None:
        self.field = field
        self.name = field.name

    def members(self, op: Operation) -> Sequence[Any]:
        return as_sequence(self.field, getattr(op, self.name))

    def is_present(self, op: Operation) -> bool:
        return bool(getattr(op, self.name))


class Uses(FieldElement):
    def is_next(self, parser: OpParser) -> bool:
        return parser.at_operand()

    def read(self, parser: OpParser, draft: Draft) -> None:
        if self.field.is_variadic:
            draft.parts[self.name] = parser.operands()
        elif not self.field.is_optional or parser.at_operand():
            draft.parts[self.name] = [parser.operand()]

    def write(self, printer: Printer, op: Operation) -> None:
        if held := getattr(op, self.name):
            printer.write(printer.names(held) if self.field.is_variadic else printer.name(held))


class Regions(FieldElement):
    def is_next(self, parser: OpParser) -> bool:
        return parser.peek() == "{"

    def is_present(self, op: Operation) -> bool:
        return any(region.blocks for region in self.members(op))

    def read(self, parser: OpParser, draft: Draft) -> None:
        is_list = self.field.is_variadic
        draft.parts[self.name] = parser.separated(parser.region) if is_list else [parser.region()]

    def write(self, printer: Printer, op: Operation) -> None:
        for number, region in enumerate(self.members(op)):
            printer.write(", " if number else "")
            printer.region(region)


class Target(FieldElement):
    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.parts[self.name] = [parser.successor()]

    def write(self, printer: Printer, op: Operation) -> None:
        printer.write(printer.block_name(getattr(op, self.name)))


class Inherent(Element):
    def __init__(self, field: AttrField[Any]) -> None:
        assert isinstance(field.kind, Kind)
        self.field = field
        self.key = field.key
        self.kind = field.kind

    def is_next(self, parser: OpParser) -> bool:
        return self.kind.is_next(parser)

    def is_present(self, op: Operation) -> bool:
        return self.key in op.attributes

    def read(self, parser: OpParser, draft: Draft) -> None:
        if attribute := self.kind.read(parser):
            draft.attributes[self.key] = attribute

    def write(self, printer: Printer, op: Operation) -> None:
        attribute = op.attributes.get(self.key, self.field.default_attribute)
        if attribute and self.kind is not PRESENT:
            printer.write(self.kind.to_text(attribute, printer.show))

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        yield self.key, eras


class Types(FieldElement):
    """`type($x)`, or `type(operands)` and `type(results)` for them all."""

    def of(self, op: Operation) -> list[Type]:
        return [value.type for value in self.members(op)]

    def is_next(self, parser: OpParser) -> bool:
        return parser.at_type()

    def read(self, parser: OpParser, draft: Draft) -> None:
        if self.field.is_variadic:
            draft.types[self.name] = parser.types()
        elif not self.field.is_optional or parser.at_type():
            draft.types[self.name] = [parser.type()]

    def write(self, printer: Printer, op: Operation) -> None:
        if held := getattr(op, self.name):
            is_list = self.field.is_variadic
            printer.write(printer.types_of(held) if is_list else printer.show(held.type))


class Functional(Element):
    """`(inputs) -> results`."""

    def __init__(self, inputs: Types, results: Types) -> None:
        self.inputs = inputs
        self.results = results

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, signature = parser.position, parser.type()
        if not isinstance(signature, FunctionType):
            raise parser.error("expected function type", at)
        draft.types[self.inputs.name] = list(signature.inputs)
        draft.types[self.results.name] = list(signature.results)

    def write(self, printer: Printer, op: Operation) -> None:
        printer.write(printer.show(FunctionType(self.inputs.of(op), self.results.of(op))))


class Leftovers(Element):
    """The attributes that no other element writes."""

    needs_attributes = True

    def __init__(self) -> None:
        self.written_in: dict[str, Era] = {}
        self._written: dict[Era, set[str]] = {}

    def remaining(self, op: Operation, era: Era) -> dict[str, Any]:
        if era not in self._written:
            self._written[era] = {key for key, eras in self.written_in.items() if eras & era}
        written = self._written[era]
        if written.issuperset(op.attributes):
            return {}
        return {key: value for key, value in op.attributes.items() if key not in written}


class AttrDict(Leftovers):
    """`{a = 1}`, or `attributes {a = 1}` with the keyword."""

    def __init__(self, keyword: str) -> None:
        super().__init__()
        self.keyword = keyword

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.words[parser.position] != (self.keyword or "{"):
            return
        if self.keyword and parser.accept(self.keyword) and parser.peek() != "{":
            raise parser.error("expected '{'")
        for key, value in parser.dictionary().items():
            if draft.attributes.setdefault(key, value) is not value:
                raise draft.error(f"attribute '{key}' occurs more than once in the attribute list")
            if key in self.written_in:
                draft.saw(~self.written_in[key])

    def write(self, printer: Printer, op: Operation) -> None:
        if op.attributes and (entries := self.remaining(op, printer.era)):
            printer.dictionary(entries, self.keyword)


class PropDict(Leftovers):
    """`<a = 1, b>`: the declared attributes with no other place. mlir24 writes them so."""

    def is_next(self, parser: OpParser) -> bool:
        return parser.peek() == "<"

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.peek() == "<" and parser.peek(1) == "{":
            parser.expect("<")
            draft.attributes.update(parser.dictionary())
            parser.expect(">")
        elif parser.peek() == "<":
            parser.bracketed("<", lambda: self._read_entry(parser, draft))

    def _read_entry(self, parser: OpParser, draft: Draft) -> None:
        key = parser.keyword(*draft.kind.schema.attributes)
        kind = draft.kind.schema.attributes[key].kind
        assert isinstance(kind, Kind)
        if kind is not PRESENT:
            parser.expect("=")
        elif parser.accept("="):
            parser.expect("unit")
        is_in_full = parser.peek().startswith(("#", "array<")) or parser.peek(1) == ":"
        if (
            attribute := parser.attribute()
            if is_in_full and kind is not PRESENT
            else kind.read(parser)
        ):
            draft.attributes[key] = attribute

    def write(self, printer: Printer, op: Operation) -> None:
        present = self.remaining(op, printer.era)
        texts = []
        for key, field in op.schema.attributes.items():
            if key in present and isinstance(kind := field.kind, Kind):
                is_flag = kind is PRESENT
                texts.append(
                    key if is_flag else f"{key} = {kind.to_text(present[key], printer.show)}"
                )
        if texts:
            printer.write(f" <{', '.join(texts)}>")


class Group(Element):
    """`(a b^ c)?`, or `(a b^) : (d)?` with something to stand in its absence."""

    def __init__(self, elements: list[Element], anchor: Element, otherwise: list[Element]) -> None:
        self.elements = elements
        self.opener = next(element for element in elements if not isinstance(element, Blank))
        self.anchor = anchor
        self.otherwise = otherwise
        self.needs_attributes = isinstance(anchor, Inherent) and not otherwise
        self._steps = steps_of(elements), steps_of(otherwise)

    def read(self, parser: OpParser, draft: Draft) -> None:
        for element in self.elements if self.opener.is_next(parser) else self.otherwise:
            element.read(parser, draft)

    def write(self, printer: Printer, op: Operation) -> None:
        for text, write_element in self._steps[not self.anchor.is_present(op)]:
            printer.write(text)
            if write_element is not None:
                write_element(printer, op)

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        for element in (*self.elements, *self.otherwise):
            yield from element.homes(eras)


class InEras(Element):
    """`@mlir24 element`: optional text that only some eras write."""

    def __init__(self, eras: Era, element: Element) -> None:
        self.eras = eras
        self.element = element
        self.needs_attributes = element.needs_attributes and not element.space

    def read(self, parser: OpParser, draft: Draft) -> None:
        start = parser.position
        self.element.read(parser, draft)
        if parser.position != start:
            draft.saw(self.eras)

    def write(self, printer: Printer, op: Operation) -> None:
        if printer.era & self.eras:
            printer.write(self.element.space)
            self.element.write(printer, op)

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        return self.element.homes(eras & self.eras)
