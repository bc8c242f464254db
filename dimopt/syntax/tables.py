"""Compiles `grammar.lark` with Lark, and keeps the result in the user's cache folder.

Lark's own cache is written in place, in a folder that all users share, and is slow to load.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
import zlib
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import lark
from lark.parsers.lalr_analysis import Reduce, Shift

STARTS = ["file", "region", "type", "attribute", "location", "affine_list"]

_ACTIONS = {"shift": Shift, "reduce": Reduce}


class Tables(NamedTuple):
    rules: Any
    states: Any
    literals: dict[str, str]


class _Pickler(pickle.Pickler):
    """Lark tells its two actions apart by identity, which a plain pickle would lose."""

    def persistent_id(self, obj: object) -> str | None:
        return "shift" if obj is Shift else "reduce" if obj is Reduce else None


class _Unpickler(pickle.Unpickler):
    persistent_load = staticmethod(_ACTIONS.__getitem__)


def _compile(grammar: str) -> Tables:
    parser: Any = lark.Lark(grammar, parser="lalr", lexer="basic", start=STARTS)
    literals = {terminal.pattern.value: terminal.name for terminal in parser.terminals}
    states = parser.parse_interactive("", STARTS[0]).parser_state.parse_conf.parse_table
    return Tables(parser.rules, states, literals)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


@cache
def load_tables() -> Tables:
    """A cache that is missing, damaged or read-only costs time and nothing else."""
    with open(
        os.path.join(os.path.dirname(__file__), "..", "grammar.lark"), encoding="utf-8"
    ) as file:
        grammar = file.read()
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    version = _checksum(f"{grammar}{STARTS}{lark.__version__}{sys.version}".encode())
    path = os.path.join(home, "dimopt", f"tables-{version.hex()}")
    with suppress(OSError), open(path, "rb") as cached:
        checksum, data = cached.read(4), cached.read()
        if data and checksum == _checksum(data):
            return Tables(*_Unpickler(io.BytesIO(data)).load())
    tables = _compile(grammar)
    _Pickler(buffer := io.BytesIO()).dump(tuple(tables))
    draft = f"{path}.{os.urandom(6).hex()}"
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "xb") as written:
            written.write(_checksum(buffer.getvalue()) + buffer.getvalue())
        os.replace(draft, path)
    with suppress(OSError):
        os.unlink(draft)
    return tables
