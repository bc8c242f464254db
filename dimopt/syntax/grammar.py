"""Loads `grammar.lark`, feeds it tokens, and puts its refusals in MLIR's words."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import lark
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.lalr_parser_state import ParserState

from dimopt.ir.diagnostics import DimoptError

if TYPE_CHECKING:
    from dimopt.syntax.cursor import Cursor

_STARTS = ["file", "region", "type", "attribute", "location", "affine_list"]

# The first of these terminals that the grammar would have accepted names what was expected.
_EXPECTATIONS = {
    "DENSE": "attribute value",
    "WHOLE_ATTRIBUTE": "attribute value",
    "CALLSITE": "location instance",
    "VARIABLE": "affine expression",
    "TYPE": "non-function type",
    "WHOLE_TYPE": "non-function type",
    "CUSTOM_OPS": "operation name in quotes",
    "VALUE": "SSA operand",
    "BLOCK": "block name",
    "NAME": "bare identifier",
    "SYMBOL": "symbol reference",
    "INTEGER": "integer value",
}


class Token:
    """What Lark is fed in place of its own token, which is slow to make."""

    __slots__ = ("cursor", "position", "type", "value")

    def __init__(self, terminal: str, value: Any, position: int, cursor: Cursor) -> None:
        self.type = terminal
        self.value = value
        self.position = position
        self.cursor = cursor

    def error(self, message: str) -> DimoptError:
        return self.cursor.error(message, self.position)


class _FedByHand(Lexer):
    """Stops Lark from building a lexer of its own."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: Any, parser_state: Any = None) -> Iterator[Any]:
        return iter(())


def _cache_path(grammar: str) -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    digest = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    return os.path.join(home, "dimopt", f"grammar-{digest:08x}")


@cache
def _load() -> lark.Lark:
    from dimopt.syntax.actions import Actions

    package = os.path.dirname(os.path.dirname(__file__))
    with open(os.path.join(package, "grammar.lark"), encoding="utf-8") as file:
        grammar = file.read()

    def build(cache_file: str | bool) -> lark.Lark:
        options: dict[str, Any] = {"lexer": _FedByHand, "transformer": Actions(), "start": _STARTS}
        return lark.Lark(grammar, parser="lalr", cache=cache_file, **options)

    path = _cache_path(grammar)
    try:
        if os.path.exists(path):
            return build(path)  # Lark rebuilds a file that it cannot load.
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        parser = build(draft := f"{path}.{os.getpid()}")
    except OSError:
        return build(False)
    with suppress(OSError):
        os.replace(draft, path)
    return parser


@cache
def literal_terminals() -> dict[str, str]:
    """The terminal for each word that the grammar spells out."""
    return {terminal.pattern.value: terminal.name for terminal in _load().terminals}


@cache
def _configuration(start: str) -> Any:
    """Kept, as setting up Lark's whole parser would take longer than reading most regions."""
    return _load().parse_interactive("", start).parser_state.parse_conf


class Parse:
    """One run of the grammar from a start rule."""

    def __init__(self, start: str) -> None:
        self._start = start
        self._state: Any = ParserState(_configuration(start), None)  # type: ignore[arg-type]
        self._table = self._state.parse_conf.states

    def accepted(self) -> Container[str]:
        """The terminals that may come next."""
        terminals: Container[str] = self._table[self._state.state_stack[-1]]
        return terminals

    def feed(self, token: Token) -> Any:
        """Feeding `$END` gives the start rule's value."""
        try:
            return self._state.feed_token(token, token.type == "$END")
        except UnexpectedToken:
            raise token.error(f"expected {self._expectation()}") from None

    def _expectation(self) -> str:
        trial: Any = _load().parse_interactive("", self._start)
        trial.parser_state.state_stack = self._state.state_stack
        trial.parser_state.value_stack = self._state.value_stack
        accepted = trial.accepts()  # Slow, but exact where LALR's table merges contexts.
        for terminal, description in _EXPECTATIONS.items():
            if terminal in accepted:
                return description
        words = [word for word, terminal in literal_terminals().items() if terminal in accepted]
        closers = [word for word in words if word in ",)]}>"]
        if ":" in words and not closers:
            return "':'"
        return " or ".join(f"'{word}'" for word in sorted(closers or words)) or "nothing more"
