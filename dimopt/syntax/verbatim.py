"""Keeps the rest of a block as text, from an op whose custom syntax is not known.

Nothing says where such an op ends or what it defines, so the text runs to the end of its region.
Only the names in it are rewritten, so that it stays valid when the ops around it are printed.
"""

from __future__ import annotations

import re

from dimopt.ir.operation import VerbatimOp
from dimopt.ir.values import Value
from dimopt.syntax.cursor import is_string
from dimopt.syntax.lexer import END
from dimopt.syntax.op_parser import OpParser

_ALIAS = re.compile(r'"(?:\\.|[^"\\])*"|[#!][\w$.-]+')


def read_verbatim(parser: OpParser, start: int, at: int) -> VerbatimOp:
    """Reads from word `start` to the `}` of the region. The unknown op's name is at word `at`."""
    words, kept = parser.words, _kept_words(parser, start)
    outer = {word: value for n in kept if (value := _defined(parser, word := words[n]))}
    own = {words[n] for n in kept if words[n][:1] == "%"} - outer.keys()
    # The printer gives no value a name that starts with an underscore.
    prefix = "%" if all(word.startswith("%_") for word in own) else "%_"
    pieces: list[str | int] = []
    numbers = {word: number for number, word in enumerate(outer)}
    depth, previous_end = 0, parser.offset_of(start)
    for position in kept:
        word, offset = words[position], parser.offset_of(position)
        depth -= word == "}"
        if gap := parser.text[previous_end:offset]:
            pieces.append("\n" + "  " * depth if "\n" in gap else " ")
        depth, previous_end = depth + (word == "{"), offset + len(word)
        if word in outer:
            pieces.append(numbers[word])
        else:
            pieces.append(prefix + word[1:] if word in own else _without_aliases(parser, word))
    op = VerbatimOp([*outer.values()], location=parser.location(at))
    op.name, op.pieces = words[at], pieces
    return op


def _kept_words(parser: OpParser, start: int) -> list[int]:
    """Moves to the end of the region. Locations are left out, as their aliases may come later."""
    kept, depth, parser.position = [], 0, start
    while depth or parser.peek() != "}":
        if parser.peek() == END:
            raise parser.error("expected '}' to end the region")
        if parser.peek() == "loc" and parser.peek(1) == "(":
            parser.position = parser.end_of_group(parser.position + 1)
            continue
        kept.append(parser.position)
        word = parser.take()
        depth += (word == "{") - (word == "}")
    return kept


def _defined(parser: OpParser, word: str) -> Value | None:
    return parser.values.defined.get(word.removesuffix("#0")) if word[:1] == "%" else None


def _without_aliases(parser: OpParser, word: str) -> str:
    if is_string(word):
        return word
    return _ALIAS.sub(lambda found: str(parser.tables.aliases.get(found[0], found[0])), word)
