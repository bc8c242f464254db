"""Compiles `grammar.lark` with Lark, and keeps its LALR tables in the user's cache folder.

As with Lark's stand-alone parsers, a run that finds the tables need not import Lark, which is a
quarter of the time of a small run.
"""

from __future__ import annotations

import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from typing import Any

from dimopt.files import write_file

STARTS = ["file", "region", "type", "attribute", "location", "affine_list"]

Pick = tuple[int, bool] | None
"""A child of a rule: its position and whether its own children are spliced in; or a missing one."""

Rule = tuple[str, int, tuple[Pick, ...], str, bool]
"""What it reduces to, its length, its children, its action, and if a lone child replaces it."""

_LAYOUT = 1  # Change this with the shape of `Tables`.
_GRAMMAR = os.path.join(os.path.dirname(os.path.dirname(__file__)), "grammar.lark")


class Tables:
    def __init__(self, parts: Any) -> None:
        self.states: list[dict[str, int]] = parts[0]
        """For each symbol, the state to shift to, or `~n` to reduce by rule `n`."""
        self.rules: list[Rule] = parts[1]
        self.first_and_last: dict[str, tuple[int, int]] = parts[2]
        """The states in which each start rule begins and ends."""
        self.literals: dict[str, str] = parts[3]
        """The terminal for each word that the grammar spells out."""


def _compile(grammar: str) -> tuple[object, ...]:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    parser: Any = Lark(grammar, parser="lalr", lexer="basic", start=STARTS)
    table = parser.parse_interactive("", STARTS[0]).parser_state.parse_conf.parse_table
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    states = [
        {
            str(symbol): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return (
        states,
        [_describe(rule) for rule in parser.rules],
        {start: (table.start_states[start], table.end_states[start]) for start in STARTS},
        {str(terminal.pattern.value): str(terminal.name) for terminal in parser.terminals},
    )


def _describe(rule: Any) -> Rule:
    options, symbols = rule.options, iter(enumerate(rule.expansion))
    picks: list[Pick] = []
    for is_missing in options.empty_indices or [False] * len(rule.expansion):
        if is_missing:
            picks.append(None)
            continue
        position, symbol = next(symbols)
        if not (symbol.is_term and symbol.filter_out) or options.keep_all_tokens:
            picks.append((position, not symbol.is_term and symbol.name.startswith("_")))
    name, action = str(rule.origin.name), str(rule.alias or rule.origin.name)
    return name, len(rule.expansion), tuple(picks), action, options.expand1 and not rule.alias


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


@cache
def load_tables() -> Tables:
    """A cache that is missing, damaged or read-only costs time and nothing else."""
    with open(_GRAMMAR, encoding="utf-8") as file:
        grammar = file.read()
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    version = _checksum(f"{grammar}{STARTS}{_LAYOUT}{marshal.version}".encode())
    path = os.path.join(home, "dimopt", f"grammar-{version.hex()}")
    with suppress(OSError), open(path, "rb") as cached:
        checksum, data = cached.read(4), cached.read()
        if data and checksum == _checksum(data):
            return Tables(marshal.loads(data))
    parts: Any = _compile(grammar)
    data = marshal.dumps(parts)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        write_file(path, _checksum(data), data)
    return Tables(parts)
