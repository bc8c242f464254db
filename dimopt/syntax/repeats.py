"""Reads an op quickly when an earlier one was written the same way, but for its values' names.

Most ops of a model are such repeats, as its layers are alike and few types occur in it.
"""

from __future__ import annotations

from typing import NamedTuple

from dimopt.ir.attributes import Attribute
from dimopt.ir.diagnostics import Location
from dimopt.ir.eras import Era
from dimopt.ir.operation import Operation
from dimopt.ir.types import Type
from dimopt.syntax.formats import OpSyntax
from dimopt.syntax.op_parser import OpParser

# A format may look at this many words past its op, to see where the op ends.
_LOOKAHEAD = 2
# An op's end is not known in advance, so each length that it has had is tried in turn.
_MOST_LENGTHS = 8
_LONGEST = 100


class _Nameless(dict[str, str]):
    def __missing__(self, word: str) -> str:
        return self.setdefault(word, "%" if word[:1] == "%" else word)


def without_names(words: list[str]) -> tuple[str, ...]:
    """The words, with `%` for each name of a value."""
    return tuple(map(_Nameless().__getitem__, words))


class _Template(NamedTuple):
    operands: list[tuple[int, Type]]
    """For each, how many words after the op's name it stands, and its type."""
    result_types: tuple[Type, ...]
    attributes: dict[str, Attribute]
    segments: tuple[int, ...]
    eras: Era


class RepeatReader:
    """Reads the ops of one file that start with the same word."""

    def __init__(self, syntax: OpSyntax, eras: Era, nameless_words: tuple[str, ...]) -> None:
        self.kind = syntax.kind
        self.default_dialect = syntax.kind.default_dialect
        self._syntax = syntax
        self._eras = eras
        self._nameless = nameless_words
        self._lengths: list[int] = []
        self._templates: dict[tuple[str, ...], _Template] = {}

    def read(self, parser: OpParser, at: int) -> Operation:
        """Reads the op whose name is the word at `at`."""
        location, nameless = Location(parser.place, at), self._nameless
        for length in self._lengths:
            template = self._templates.get(nameless[at : at + length + _LOOKAHEAD])
            if template is None:
                continue
            uses, result_types, attributes, segments, eras = template
            words, defined, operands = parser.words, parser.values.defined, []
            for offset, type_ in uses:
                value = defined.get(words[at + offset])
                # A value that is used twice may change the op, as in an affine subscript.
                if value is None or value.type is not type_ or value in operands:
                    break
                operands.append(value)
            else:
                parser.position = at + length
                op = self.kind(operands, result_types, {**attributes}, (), (), segments, location)
                op.eras = eras
                return op
        parser.position = at + 1
        op = self._syntax.read(parser, location, self._eras)
        if not (op.regions or op.successors) and parser.position - at <= _LONGEST:
            self._remember(parser, op, at)
        return op

    def _remember(self, parser: OpParser, op: Operation, at: int) -> None:
        length = parser.position - at
        key = self._nameless[at : parser.position + _LOOKAHEAD]
        is_end_unclear = key[length] == "%" and key[length + 1] != "="
        if is_end_unclear or key[:length].count("%") != len(op.operands):
            return
        defined, words = parser.values.defined, parser.words
        offsets = {defined.get(words[at + n]): n for n in range(length) if key[n] == "%"}
        if len(offsets) != len(op.operands) or None in offsets:
            return
        if length not in self._lengths:
            self._lengths = [length, *self._lengths[: _MOST_LENGTHS - 1]]
        uses = [(offsets[value], value.type) for value in op.operands]
        self._templates[key] = _Template(
            uses, op.result_types, {**op.attributes}, op.segments, op.eras
        )
