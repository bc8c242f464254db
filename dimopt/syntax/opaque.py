"""Types and attributes of other dialects: kept as text, or read by a dialect that knows them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from dimopt.ir.attributes import SymbolRefAttr
from dimopt.ir.interned import Interned
from dimopt.ir.registry import homes_of, load_dialect
from dimopt.ir.types import Type
from dimopt.syntax.lexer import STRING

TypeReader = Callable[[Any, str], Type]
ReaderT = TypeVar("ReaderT", bound=TypeReader)

_TYPE_READERS: dict[str, TypeReader] = {}

_BLANK = r"(?:\s|//[^\n]*+)++"
_SYMBOL = r'@(?:[A-Za-z_][\w$.]*+|"[^"\\\n]*+")'
_PIECE = rf"({STRING}|[#!][\w$.-]++(?!<)|{_SYMBOL}|[<(\[]{_BLANK}|{_BLANK}[>)\]]?=?)"


def dialect_type(*names: str) -> Callable[[ReaderT], ReaderT]:
    """Registers `read(parser, name)` for what stands between the brackets of `!name<...>`."""

    def register(read: ReaderT) -> ReaderT:
        _TYPE_READERS.update(dict.fromkeys(names, read))
        return read

    return register


def type_reader(name: str) -> TypeReader | None:
    for dialect in homes_of(name):
        load_dialect(dialect)
    return _TYPE_READERS.get(name)


def opaque_pieces(body: str, aliases: Mapping[str, Interned]) -> tuple[str | Interned, ...]:
    """Splits a body around its aliases and symbols, and evens out its blanks and comments."""
    pieces: list[str | Interned] = []
    text: list[str] = []
    for number, piece in enumerate(re.split(_PIECE, body, flags=re.ASCII)):
        if number % 2 == 0 or piece[0] == '"':
            text.append(piece)
        elif piece in aliases or piece[0] == "@":
            pieces += ["".join(text), aliases.get(piece) or SymbolRefAttr(piece[1:].strip('"'))]
            text = []
        elif piece[0] in "<([":
            text.append(piece[0])
        else:
            text.append(re.sub(r"^ (?=[>)\]]$)", "", re.sub(_BLANK, " ", piece)))
    return (*pieces, "".join(text)) if body else ()
