"""Reads a file: feeds the grammar its structure, and runs each custom op's format in between."""

from __future__ import annotations

import re
from binascii import unhexlify
from collections.abc import Sequence
from typing import Any

from dimopt.ir.attributes import Attribute, OpaqueAttr
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import NOWHERE, DimoptError, Location, Source
from dimopt.ir.eras import ANY_ERA, UNTIL_MLIR19, Era
from dimopt.ir.limits import MAX_NESTING, REGIONS_TOO_DEEP, make_room_for_nesting
from dimopt.ir.operation import Operation, RootOp
from dimopt.ir.registry import find_op, op_class
from dimopt.ir.traits import ISOLATED, KEEPS_UNKNOWN_OPS
from dimopt.ir.types import FunctionType, OpaqueType
from dimopt.syntax.aliases import FileTables
from dimopt.syntax.cursor import is_bare, is_string
from dimopt.syntax.formats import syntax_of
from dimopt.syntax.generic import build_generic_op
from dimopt.syntax.grammar import Parse
from dimopt.syntax.lexer import END
from dimopt.syntax.op_names import SHARED_WORD, op_for_word, unknown_op_message
from dimopt.syntax.op_parser import OpParser
from dimopt.syntax.repeats import RepeatReader, without_names
from dimopt.syntax.scopes import Argument, RegionScope
from dimopt.syntax.source import is_dump
from dimopt.syntax.tokens import Token

ResultNames = Sequence[tuple[int, int]]
"""The position of each name left of `=`, and how many results it stands for."""

_STRUCTURAL = frozenset("}:,)")
_DIGITS_AT_ONCE = 1 << 16
_SIGILS = {"%": "VALUE", "^": "BLOCK", "#": "ALIAS", "!": "ALIAS", '"': "STRING"}


def read_module(source: Source) -> RootOp:
    """The file as one module, not yet verified."""
    make_room_for_nesting()
    try:
        return Reader(FileTables(source)).module()
    except DimoptError as error:
        from dimopt.syntax.pasted import pasting_error

        raise pasting_error(source, error.diagnostic.location) or error from None


class Reader(OpParser):
    def __init__(self, tables: FileTables) -> None:
        super().__init__(tables)
        self._outer_scopes: list[RegionScope] = []
        self._entry_arguments: Sequence[Argument] = ()
        self._default_dialect = "builtin"
        self._custom_forms: dict[str, dict[str, RepeatReader]] = {}
        """By the default dialect, and then by the word that starts the op."""
        self._era_dependent: list[Operation] = []
        self._nameless_words = without_names(self.words)

    def module(self) -> RootOp:
        body = self.scope.current_block()
        parse = Parse("file")
        while self.peek() != END:
            self._feed_structure(parse)
        parse.feed(Token("$END", None, self.position, self))
        self._check_blocks_are_defined()
        self.values.require_all_defined()
        self._settle_readings()
        for location, self.position in self.unread_locations:  # noqa: B020
            location.written = self.location_attribute()
        module = body.first
        if isinstance(module, RootOp) and module is body.last:
            module.detach()
        else:
            module = op_class("builtin.module")(regions=[self.scope.region])
            module.location = Location.at_offset(self.tables.source, 0)
            self.tables.style.has_implicit_module = True
        assert isinstance(module, RootOp)
        module.style = self.tables.style
        module.style.is_fragment = is_dump(self.text)
        # Only the garbage collector would free the reader, and its words hold the weights' text.
        for table in (self.words, self._custom_forms, self.tables.parsed):
            table.clear()
        self._nameless_words = ()
        return module

    def _settle_readings(self) -> None:
        """Only the whole file may show which era's meaning a generic op has."""
        style = self.tables.style
        for op in self._era_dependent:
            if style.era_for(type(op), op.eras) & UNTIL_MLIR19:
                op.attributes.update(op.older_reading())
            elif op.eras & style.eras & UNTIL_MLIR19:
                style.ambiguous = style.ambiguous or op.location

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        if self.peek() != "{":
            raise self.error("expected '{' to begin a region")
        self._entry_arguments = arguments
        parse, depth = Parse("region"), 1
        self.position += 1
        parse.feed(Token("LBRACE", "{", self.position - 1, self))
        while depth:
            terminal = self._feed_structure(parse)
            depth += (terminal == "LBRACE") - (terminal == "RBRACE")
        region: Region = parse.feed(Token("$END", None, self.position, self))
        return region

    def _feed_structure(self, parse: Parse) -> str:
        token = self._structure_token(parse)
        parse.feed(token)
        if token.type == "CUSTOM_OPS":
            # Only now has the grammar reduced the generic op or block label that came before.
            self._read_custom_ops()
        elif token.type == "GENERIC_HEAD":
            self.scope.latest_kind = find_op(token.value[2])
        return token.type

    def _structure_token(self, parse: Parse) -> Token:
        at = self.position
        word = self.words[at]
        if word in _STRUCTURAL:
            self.position += 1
            return Token(self._literals[word], word, at, self)
        accepted = parse.accepted
        terminal: str
        value: Any = word
        if word == "(" and "ARGUMENTS" in accepted:
            terminal, value = "ARGUMENTS", self.bracketed("(", self.argument)
        elif word == "loc" and "LOCATION" in accepted:
            terminal, value = "LOCATION", self.trailing_location(self.location())
        elif "CUSTOM_OPS" in accepted and (word[:1] == "%" or is_bare(word) or is_string(word)):
            names = self._result_names()
            if is_string(self.peek()):
                terminal, value = "GENERIC_HEAD", (names, self.position, self.string())
            else:
                terminal, self.position = "CUSTOM_OPS", at
        elif "DICTIONARY" in accepted and word == "{":
            terminal, value = "DICTIONARY", self.dictionary()
        elif "WHOLE_TYPE" in accepted and (
            "WHOLE_ATTRIBUTE" not in accepted or self.words[at - 2][0] == "!"
        ):
            terminal, value = "WHOLE_TYPE", self.type()
        elif "WHOLE_ATTRIBUTE" in accepted:
            terminal, value = "WHOLE_ATTRIBUTE", self.attribute()
        else:
            self.position += 1
            terminal = self._literals.get(word, "UNEXPECTED")
            if is_bare(word):
                terminal = "NAME"
            elif terminal == "UNEXPECTED" and len(word) > 1:
                terminal = _SIGILS.get(word[0], terminal)
        return Token(terminal, value, at, self)

    def _result_names(self) -> ResultNames:
        if self.peek()[:1] != "%":
            return ()
        names = self.separated(self._result_name)
        if not self.accept("="):
            raise self.error("expected '=' after SSA name")
        return names

    def _result_name(self) -> tuple[int, int]:
        name = self.operand()
        count = self.integer() if self.accept(":") else 1
        if count < 1:
            raise self.error("expected named operation to have at least 1 result", name)
        return name, count

    def _read_custom_ops(self) -> None:
        """Reads ops up to the next thing that is not a custom op."""
        words, outer_dialect, first = self.words, self._default_dialect, self.position
        scope, forms = self.scope, self._custom_forms.setdefault(outer_dialect, {})
        while True:
            start = self.position
            is_named_once = words[start + 1] == "=" and words[start][:1] == "%"
            names = ((start, 1),) if is_named_once else self._result_names()
            at = start + 2 if is_named_once else self.position
            form = forms.get(words[at])
            if form is None:
                if not is_bare(words[at]):
                    if start == first:
                        raise self.error("expected operation name in quotes", at)
                    self.position = start
                    return
                if self._keeps_unknown_ops() and not self._kind_at(at):
                    from dimopt.syntax.verbatim import read_verbatim

                    self._add(read_verbatim(self, start, at), (), at)
                    return
                form = self._custom_form(at)
                if words[at] != SHARED_WORD:
                    forms[words[at]] = form
            scope.latest_kind, self._default_dialect = form.kind, form.default_dialect
            op = form.read(self, at)
            self._default_dialect = outer_dialect
            if words[self.position] == "loc":
                self.trailing_location(op.location)
            if is_named_once and len(results := op.results) == 1 and not op.regions:
                (scope.block or scope.current_block()).insert(op)  # `_add`, for the usual op.
                self.values.define(start, results[0], scope)
            else:
                self._add(op, names, at)

    def _keeps_unknown_ops(self) -> bool:
        holder = self._outer_scopes[-1].latest_kind if self._outer_scopes else None
        return holder is not None and KEEPS_UNKNOWN_OPS in holder.traits

    def _kind_at(self, at: int) -> tuple[type[Operation], Era] | None:
        return op_for_word(self.words[at], self.words[at + 1], self._default_dialect)

    def _custom_form(self, at: int) -> RepeatReader:
        found = self._kind_at(at)
        if found is None:
            raise self.error(unknown_op_message(self.words[at]), at)
        kind, eras = found
        if not kind.syntax:
            raise self.error(f"'{kind.name}' has no custom assembly form", at)
        if eras is not ANY_ERA:
            self.tables.style.note(kind, eras)
        return RepeatReader(syntax_of(kind), eras, self._nameless_words)

    def _add(self, op: Operation, names: ResultNames, at: int) -> None:
        scope, results = self.scope, op.results
        (scope.block or scope.current_block()).insert(op)
        if op.regions and self.values.awaited and ISOLATED in op.traits:
            self.values.stop_awaiting(at)
        if len(names) == 1 == len(results) == names[0][1]:
            self.values.define(names[0][0], results[0], scope)
        elif names:
            if (bound := sum(count for _, count in names)) != len(results):
                message = (
                    f"operation defines {len(results)} results but was provided {bound} to bind"
                )
                raise self.error(
                    message if results else "cannot name an operation with no results", at
                )
            remaining = iter(results)
            for name, count in names:
                for number in range(count):
                    self.values.define(name, next(remaining), scope, number)

    def _check_blocks_are_defined(self) -> None:
        for at in self.scope.undefined_blocks.values():
            raise self.error("reference to an undefined block", at)

    # The grammar's actions call the methods below.

    def enter_region(self, at: int) -> None:
        if len(self._outer_scopes) >= MAX_NESTING:
            raise self.error(REGIONS_TOO_DEEP, at)
        self._outer_scopes.append(self.scope)
        self.scope = RegionScope(at)
        arguments, self._entry_arguments = self._entry_arguments, ()
        self.scope.has_named_arguments = bool(arguments)
        self._add_arguments(arguments)

    def _add_arguments(self, arguments: Sequence[Argument]) -> None:
        for name, type_, location in arguments:
            block = self.scope.block or self.scope.current_block()
            self.values.define(name, block.add_argument(type_, location or NOWHERE), self.scope)

    def leave_region(self) -> Region:
        self._check_blocks_are_defined()
        scope, self.scope = self.scope, self._outer_scopes.pop()
        self.values.forget(scope)
        return scope.region

    def start_block(self, label: Token, arguments: Sequence[Argument]) -> None:
        scope = self.scope
        if scope.has_named_arguments and label.position == scope.start + 1:
            raise label.error("invalid block name in region with named arguments")
        block: Block = scope.block_named(label.value, label.position)
        if scope.undefined_blocks.pop(label.value, None) is None:
            raise label.error(f"redefinition of block '{label.value}'")
        scope.start_block(block)
        self._add_arguments(arguments)

    def add_generic_op(
        self,
        head: Token,
        uses: list[Token],
        successors: list[Token],
        properties: Attribute | None,
        regions: list[Region],
        dictionary: Token | None,
        signature: Token,
        written: Token | None,
    ) -> None:
        names, at, name = head.value
        if not isinstance(signature.value, FunctionType):
            raise signature.error("expected function type")
        if len(uses) != len(types := signature.value.inputs):
            raise signature.error(f"expected {len(uses)} operand types but had {len(types)}")
        location = written.value if written else self.location()
        location.position = at
        op = build_generic_op(
            name,
            [self.values.resolve(use.position, t) for use, t in zip(uses, types, strict=True)],
            signature.value.results,
            properties,
            dictionary.value if dictionary else {},
            regions,
            [self.scope.block_named(label.value, label.position) for label in successors],
            location,
        )
        if op.eras is not ANY_ERA:
            self.tables.style.note(type(op), op.eras)
        if not op.older_reading().items() <= op.attributes.items():
            self._era_dependent.append(op)
        self._add(op, names, at)

    def define_alias(self, name: Token, meaning: Token) -> None:
        noun = "attribute" if name.value[0] == "#" else "type"
        if "." in name.value or "<" in name.value:
            raise name.error(f"{noun} names with a '.' are reserved for dialect-defined names")
        if name.value in self.tables.aliases:
            raise name.error(f"redefinition of {noun} alias id '{name.value[1:]}'")
        try:
            self.tables.define_alias(name.value, meaning.value)
        except ValueError as problem:
            raise name.error(str(problem)) from None
        is_ours = re.fullmatch(r"#(map|set|loc)\d*", name.value)
        if isinstance(meaning.value, OpaqueAttr | OpaqueType) and not is_ours:
            self.tables.style.alias_names.setdefault(meaning.value, name.value)

    def define_resources(self, section: Token, content: Any) -> None:
        """Of the resources of tools, only a reproducer's pipeline is kept."""
        if section.value not in ("dialect_resources", "external_resources"):
            raise section.error(f"unknown key '{section.value}' in file metadata dictionary")
        if isinstance(content, Token):
            raise content.error("expected '{'")
        for owner, blobs in content:
            if isinstance(blobs, Token):
                raise blobs.error("expected '{'")
            for name, text in blobs if owner.value == "mlir_reproducer" else ():
                if name.value == "pipeline" and isinstance(text, Token) and is_string(text.value):
                    self.tables.style.reproducer_pipeline = self.text_at(text.position)
            for name, blob in blobs if owner.value == "builtin" else ():
                if not isinstance(blob, Token) or not _is_blob(blob.value):
                    raise name.error(f"expected hex string blob for key '{name.value}'")
                self.tables.resource(self.text_at(name.position)).literal = blob.value


def _is_blob(literal: str) -> bool:
    """Whether it is `"0x..."` with at least the four bytes of its alignment."""
    end = len(literal) - 1
    try:
        for start in range(3, end, _DIGITS_AT_ONCE):
            unhexlify(literal[start : min(start + _DIGITS_AT_ONCE, end)])
    except ValueError:
        return False
    return literal.startswith('"0x') and end >= 11
