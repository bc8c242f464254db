"""Reads types and attributes: finds the words of one, and parses each spelling once."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import Any

from dimopt.ir.affine import AffineExpr, Dim, Symbol
from dimopt.ir.attributes import Attribute, DictionaryAttr, LocationAttr, OpaqueAttr
from dimopt.ir.limits import MAX_NESTING, TOO_DEEP
from dimopt.ir.types import IntegerType, OpaqueType, Type
from dimopt.syntax.aliases import FileTables
from dimopt.syntax.cursor import Cursor, is_bare, is_number, is_string
from dimopt.syntax.grammar import Parse, literal_terminals
from dimopt.syntax.lexer import END, is_left_open, nests_deeper, split_words
from dimopt.syntax.opaque import opaque_pieces, type_reader
from dimopt.syntax.tokens import Token

_TYPE_HEADS = ("tensor", "memref", "vector", "complex", "tuple")
_INTEGER_TYPE = re.compile(r"([su]?)i([0-9]{1,9})")
_SHAPE = re.compile(r"(?:\s*+(?:[0-9]++|[?*]|\[\s*+[0-9]++\s*+\])\s*+x)*+")
_WIDEST_INTEGER = (1 << 24) - 1


def _head(word: str) -> str:
    """The name of a `name<...>` word; nothing for any other word."""
    return word[: word.find("<")].rstrip() if word[-1:] == ">" and word[0] not in '-">' else ""


class Parser(Cursor):
    def __init__(
        self, tables: FileTables, text: str, start: int = 0, origin: Callable[[], int] = int
    ) -> None:
        super().__init__(tables.source, text, start, origin)
        self.tables = tables
        self._literals = literal_terminals()
        self._variables: dict[str, AffineExpr] = {}

    def at_type(self) -> bool:
        word = self.words[self.position]
        return word in self.tables.types or word == "(" or self._is_type_word(word)

    def type(self) -> Type:
        at = self.position
        type_ = self.tables.types.get(self.words[at])
        if type_ is None:
            if self.words[at] == "(":
                function_type: Type = self._parse_once("type", self._end_of_type(at))
                return function_type
            type_ = self._type_at(at)
        self.position = at + 1
        return type_

    def types(self) -> list[Type]:
        """Any number of types with commas between."""
        if self.words[self.position] not in self.tables.types and not self.at_type():
            return []
        types = [self.type()]
        while self.words[self.position] == ",":
            self.position += 1
            types.append(self.type())
        return types

    def arrow_types(self) -> list[Type]:
        """`-> t`, `-> (t, u)` or nothing."""
        if not self.accept("->"):
            return []
        return self.bracketed("(", self.type) if self.peek() == "(" else [self.type()]

    def attribute(self) -> Attribute:
        attribute: Attribute = self._parse_once("attribute", self._end_of_attribute(self.position))
        return attribute

    def dictionary(self) -> dict[str, Attribute]:
        """The entries of `{...}`; none if no brace comes next."""
        if self.words[self.position] != "{":
            return {}
        found: DictionaryAttr = self._parse_once("attribute", self.end_of_group(self.position))
        return dict(found.entries)

    def stripped_attribute(self, name: str) -> Attribute:
        """An attribute that may be written `<...>`, without its leading `#name`."""
        if self.peek() != "<":
            return self.attribute()
        key = (name, *self.words[self.position : self.end_of_group(self.position)])
        if found := self.tables.parsed.get(key):
            self.position += len(key) - 1
        else:
            start, body = self.position, self.raw_group()
            if split_words(whole := f"#{name}{body}")[0] != whole:  # As it may be printed.
                raise self.error("unbalanced brackets or quotes", start)
            found = OpaqueAttr(f"#{name}", opaque_pieces(body, self.tables.aliases))
            self.tables.parsed[key] = found
        assert isinstance(found, Attribute)
        return found

    def location_attribute(self) -> LocationAttr:
        self.expect("loc", "(")
        location: LocationAttr = self._parse_once(
            "location", self.end_of_group(self.position - 1) - 1
        )
        self.expect(")")
        return location

    def _is_type_word(self, word: str) -> bool:
        return word[:1] == "!" or _head(word) in _TYPE_HEADS or bool(_INTEGER_TYPE.fullmatch(word))

    def _end_of_type(self, at: int) -> int:
        if self.words[at] != "(":
            return at + (self.words[at] != END)
        at = self.end_of_group(at)
        if self.words[at] != "->":
            return at
        return self.end_of_group(at + 1) if self.words[at + 1] == "(" else at + 2

    def _end_of_attribute(self, at: int) -> int:
        words = self.words
        word = words[at]
        if word in ("[", "{") or (word == "loc" and words[at + 1] == "("):
            return self.end_of_group(at + (word == "loc"))
        if word[:1] == "@":
            while words[at + 1] == "::":
                at += 2
            return at + 1
        at += word == "-"
        if words[at + 1] == ":" and (
            is_number(words[at])
            or word.startswith(('"', "dense", "sparse"))
            or (word[:1] == "#" and word not in self.tables.aliases)
        ):
            at += 2
        return self._end_of_type(at)

    def _parse_once(self, start: str, end: int) -> Any:
        begin = self.position
        key = (start, *self.words[begin:end])
        found = self.tables.parsed.get(key)
        if found is None:
            found = self.tables.parsed[key] = self._checked(self._parse(Parse(start), end), begin)
        self.position = end
        return found

    def _checked(self, item: Any, at: int) -> Any:
        try:
            self.tables.check_size(item)
        except ValueError as problem:
            raise self.error(str(problem), at) from None
        return item

    def _parse(self, parse: Parse, end: int) -> Any:
        while self.position < end:
            parse.feed(self._literal_token(parse.accepted))
        return parse.feed(Token("$END", None, self.position, self))

    def _literal_token(self, accepted: Container[str]) -> Token:
        at = self.position
        word = self.words[at]
        if word == "loc" and "ATTRIBUTE" in accepted and "CALLSITE" not in accepted:
            return Token("ATTRIBUTE", self.location_attribute(), at, self)
        self.position += 1
        terminal, value = self._classify(word, at, accepted)
        return Token(terminal, value, at, self)

    def _classify(self, word: str, at: int, accepted: Container[str]) -> tuple[str, Any]:
        terminal = self._literals.get(word)
        if terminal and terminal in accepted and word not in self._variables:
            return terminal, word
        if is_number(word):
            return "FLOAT" if "." in word else "INTEGER", word
        if is_string(word) or (word[:1] == "@" and len(word) > 1):
            return "SYMBOL" if word[0] == "@" else "STRING", self.text_at(at)
        if "VARIABLE" in accepted and (is_bare(word) or word[:1] == "%"):
            return "VARIABLE", self._variable(at)
        if "NAME" in accepted and is_bare(word):
            return "NAME", word
        if word in self.tables.types or self._is_type_word(word):
            return "TYPE", self.tables.types.get(word) or self._type_at(at)
        if word[:1] == "#" or _head(word):
            return self._attribute_word(word, at)
        return terminal or "UNEXPECTED", word

    def _variable(self, at: int) -> AffineExpr:
        if self.words[at] not in self._variables:
            raise self.error("use of undeclared identifier", at)
        return self._variables[self.words[at]]

    def _attribute_word(self, word: str, at: int) -> tuple[str, Any]:
        head = _head(word)
        if head == "dense":
            return "DENSE", word[word.find("<") + 1 : -1]
        body = word[word.find("<") :] if head else ""
        if head == "dense_resource":
            inner = self._inside(at, word.find("<") + 1)
            name = inner.string() if is_string(inner.peek()) else inner.keyword()
            inner.expect(">")
            return "RESOURCE", self.tables.resource(name)
        if head in ("array", "strided", "affine_map", "affine_set"):
            if (word,) not in self.tables.parsed:
                self.tables.parsed[word,] = self._open("attribute", at)
            return "ATTRIBUTE", self.tables.parsed[word,]
        if head or ("." in word and not is_left_open(word)):
            return "OPAQUE", (head or word, opaque_pieces(body, self.tables.aliases))
        return "ATTRIBUTE", self._alias_at(at)

    def _alias_at(self, at: int) -> Any:
        word = self.words[at]
        if word not in self.tables.aliases:
            raise self.error(f"undefined symbol alias id '{word[1:]}'", at)
        return self.tables.aliases[word]

    def _type_at(self, at: int) -> Type:
        word = self.words[at]
        type_: Type
        if word[:1] == "!":
            type_ = self._dialect_type(word, at)
        elif _head(word) in _TYPE_HEADS:
            type_ = self._open("type", at)
        elif match := _INTEGER_TYPE.fullmatch(word):
            if int(match[2]) > _WIDEST_INTEGER:
                raise self.error(f"integer bitwidth is limited to {_WIDEST_INTEGER} bits", at)
            type_ = IntegerType(int(match[2]), "s" if match[1] == "s" else "u" if match[1] else "")
        else:
            raise self.error("expected non-function type", at)
        self.tables.types[word] = self._checked(type_, at)
        return type_

    def _dialect_type(self, word: str, at: int) -> Any:
        head = _head(word)
        if not head:
            is_alias = "." not in word or is_left_open(word)
            return self._alias_at(at) if is_alias else OpaqueType(word[1:])
        read = type_reader(head[1:])
        if read is None:
            return OpaqueType(head[1:], opaque_pieces(word[len(head) :], self.tables.aliases))
        inner = self._inside(at, len(head) + 1)
        type_ = self._deeper(at, lambda: read(inner, head[1:]))
        inner.expect(">")
        return type_

    def _inside(self, at: int, start: int) -> Parser:
        if nests_deeper(self.words[at], MAX_NESTING):
            raise self.error(TOO_DEEP, at)
        place = self.place
        return Parser(self.tables, self.words[at], start, lambda: place.offset_of(at))

    def _deeper(self, at: int, read: Callable[[], Any]) -> Any:
        if self.tables.open_brackets >= MAX_NESTING:
            raise self.error(TOO_DEEP, at)
        self.tables.open_brackets += 1
        try:
            return read()
        finally:
            self.tables.open_brackets -= 1

    def _open(self, start: str, at: int) -> Any:
        """Parses the inside of the builtin `name<...>` word at `at`."""
        word = self.words[at]
        head, body_start = _head(word), word.find("<") + 1
        parse = Parse(start)
        for literal in (head, "<"):
            parse.feed(Token(self._literals[literal], literal, at, self))
        if "SHAPE" in parse.accepted and (shape := _SHAPE.match(word, body_start)):
            parse.feed(Token("SHAPE", shape[0], at, self))
            body_start = shape.end()
        inner = self._inside(at, body_start)
        if head.startswith("affine"):
            inner._declare_variables()
        return self._deeper(at, lambda: inner._parse(parse, inner.words.index(END)))

    def _declare_variables(self) -> None:
        """Looks ahead at the `(d0, d1)[s0]` of a map or set, so that uses can be resolved."""
        start = 0
        for opener, kind in (("(", Dim), ("[", Symbol)):
            if self.words[start] == opener:
                end = self.end_of_group(start)
                for position, at in enumerate(range(start + 1, end - 1, 2)):
                    if self.words[at] in self._variables:
                        raise self.error(f"redefinition of identifier '{self.words[at]}'", at)
                    if is_bare(self.words[at]):
                        self._variables[self.words[at]] = kind(position)
                start = end
