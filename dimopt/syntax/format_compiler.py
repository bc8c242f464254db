"""Turns a format string into elements. The notation and its spacing follow MLIR's ODS.

`word`                  a keyword or punctuation; ` ` forces a space and `` prevents one
$field                  operands, an attribute, regions or a successor
type($field)            also type(operands) and type(results)
functional-type(a, b)   of two fields, or of `operands` and `results`
attr-dict               also attr-dict-with-keyword
prop-dict               the declared attributes with no other place, as `<a = 1>`
(a b^ c)?               written if the anchor `b` is present; `(a^) : (b)?` writes `b` if not
custom<Name>($a, $b)    a `Directive`
@mlir24 x               `x`, which must be optional, only in that era; also `@2021..mlir22`
"""

from __future__ import annotations

import re

from dimopt.ir.eras import ANY_ERA, ERA_BY_LABEL, Era
from dimopt.ir.fields import AttrField, Field, OperandField, RegionField
from dimopt.ir.operation import Operation
from dimopt.syntax import elements as parts
from dimopt.syntax.elements import Element
from dimopt.syntax.kinds import PRESENT


class FormatError(TypeError):
    """An op class has a malformed format string."""

    def __init__(self, kind: type[Operation], problem: str) -> None:
        super().__init__(f"the syntax of '{kind.name}' {problem}")
        self.culprit = kind


def compile_format(kind: type[Operation], text: str) -> list[Element]:
    compiler = _Compiler(kind, text)
    elements, _ = compiler.sequence()
    if compiler.words:
        raise FormatError(kind, "has a ')' with no '('")
    homes: dict[str, Era] = {}
    for element in elements:
        for key, eras in element.homes(ANY_ERA):
            homes[key] = homes.get(key, eras) | eras
    for prop_dict, eras in compiler.prop_dicts:
        prop_dict.written_in = homes
        homes = {key: homes.get(key, eras) | eras for key in kind.schema.attributes}
    for attr_dict in compiler.attr_dicts:
        attr_dict.written_in = homes
    return elements


class _Compiler:
    def __init__(self, kind: type[Operation], text: str) -> None:
        self.kind = kind
        self.words: list[str] = re.findall(r"`[^`]*`|[$@]?[\w.-]+|\S", text)[::-1]
        self.attr_dicts: list[parts.AttrDict] = []
        self.prop_dicts: list[tuple[parts.PropDict, Era]] = []
        self.wants_space = True
        self.after_punctuation = False

    def accept(self, word: str) -> bool:
        return self.words[-1:] == [word] and bool(self.words.pop())

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise FormatError(self.kind, f"lacks a '{word}'")

    def take(self) -> str:
        if not self.words:
            raise FormatError(self.kind, "ends in the middle of an element")
        return self.words.pop()

    def sequence(self) -> tuple[list[Element], Element | None]:
        """The elements up to a closing parenthesis, and the anchor among them."""
        elements, anchor = [], None
        while self.words and self.words[-1] != ")":
            elements.append(self.element(ANY_ERA))
            if self.accept("^"):
                anchor = elements[-1]
        return elements, anchor

    def element(self, eras: Era) -> Element:
        word = self.take()
        if word[0] == "`":
            return self.literal(word[1:-1])
        if word[0] == "@":
            first, _, last = word[1:].partition("..")
            eras = Era(2 * ERA_BY_LABEL[last or first] - ERA_BY_LABEL[first])
            return parts.InEras(eras, self.element(eras))
        if word == "(":
            return self.group()
        if word.startswith("attr-dict"):
            self.attr_dicts.append(parts.AttrDict("attributes" if "keyword" in word else ""))
            self.after_punctuation = False
            return self.attr_dicts[-1]
        if word == "prop-dict":
            self.prop_dicts.append((parts.PropDict(), eras))
            self.after_punctuation = False
            return self.prop_dicts[-1][0]
        element = self.variable(word) if word[0] == "$" else self.call(word)
        if not (isinstance(element, parts.Inherent) and element.kind is PRESENT):
            element.space = " " if self.wants_space or not self.after_punctuation else ""
            self.wants_space, self.after_punctuation = True, False
        return element

    def literal(self, word: str) -> Element:
        element: Element
        if not word.strip():
            element = parts.Blank()
            element.space = word
            self.wants_space, self.after_punctuation = False, True
            return element
        element = parts.Literal(word)
        clings = ">)}]," if self.after_punctuation else "<>(){}[],"
        element.space = " " if self.wants_space and (len(word) > 1 or word not in clings) else ""
        self.wants_space = len(word) > 1 or word not in "<({["
        self.after_punctuation = not (word[0].isalpha() or word[0] == "_")
        return element

    def group(self) -> Element:
        elements, anchor = self.sequence()
        self.expect(")")
        otherwise: list[Element] = []
        if self.accept(":"):
            self.expect("(")
            otherwise, _ = self.sequence()
            self.expect(")")
        self.expect("?")
        if anchor is None:
            raise FormatError(self.kind, "has an optional group with no anchor '^'")
        return parts.Group(elements, anchor, otherwise)

    def field(self, word: str) -> Field:
        if word in ("operands", "results"):
            whole = Field()
            whole.name, whole.is_variadic = word, True
            return whole
        fields, name = self.kind.schema.fields, word.removeprefix("$")
        if name not in fields:
            raise FormatError(self.kind, f"names '{word}', but its fields are {', '.join(fields)}")
        return fields[name]

    def variable(self, word: str) -> Element:
        field = self.field(word)
        if isinstance(field, AttrField):
            return parts.Inherent(field)
        if isinstance(field, OperandField):
            return parts.Uses(field)
        return parts.Regions(field) if isinstance(field, RegionField) else parts.Target(field)

    def call(self, word: str) -> Element:
        if word == "custom":
            self.expect("<")
            if (directive := parts.Directive.by_name.get(name := self.take())) is None:
                raise FormatError(self.kind, f"names '{name}', which is no Directive class")
            self.expect(">")
            return directive(self.arguments())
        if word not in ("type", "functional-type"):
            raise FormatError(self.kind, f"has the bare word '{word}'; write `{word}` or ${word}")
        types = [parts.Types(field) for field in self.arguments()]
        return parts.Functional(*types) if word == "functional-type" else types[0]

    def arguments(self) -> list[Field]:
        self.expect("(")
        fields = []
        while not self.accept(")"):
            fields.append(self.field(self.take()))
            self.accept(",")
        return fields
