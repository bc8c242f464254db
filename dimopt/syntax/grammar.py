"""Lark's LALR parser for `grammar.lark`, fed by our lexer, with its refusals in MLIR's words."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Container
from functools import cache
from typing import Any

import lark

from dimopt.syntax.actions import Actions
from dimopt.syntax.tokens import Token

_GRAMMAR = os.path.join(os.path.dirname(os.path.dirname(__file__)), "grammar.lark")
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


def _cache_path(grammar: str) -> str | None:
    """Lark's cache is a pickle, so it is kept only in a folder that no one else can write to."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(home, "dimopt")
    if not os.path.isabs(folder):
        return None
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.stat(folder)
    except OSError:
        return None
    if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    version = zlib.crc32(f"{grammar}{lark.__version__}{sys.version}".encode())
    return os.path.join(folder, f"lark-{version:08x}")


@cache
def _lark() -> lark.Lark:
    with open(_GRAMMAR, encoding="utf-8") as file:
        grammar = file.read()
    return lark.Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        start=_STARTS,
        transformer=Actions(),
        cache=_cache_path(grammar) or False,
    )


@cache
def literal_terminals() -> dict[str, str]:
    """The terminal of each keyword and each mark of punctuation in the grammar."""
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


class Parse:
    """One run of the grammar from a start rule.

    Tokens are fed one at a time, because what a word means depends on what may come next.
    """

    def __init__(self, start: str) -> None:
        self._parser = _lark().parse_interactive(start=start)

    @property
    def accepted(self) -> Container[str]:
        """The terminals that may come next."""
        choices: Container[str] = self._parser.choices()  # type: ignore[no-untyped-call]
        return choices

    def feed(self, token: Token) -> Any:
        """Feeding `$END` gives the start rule's value."""
        try:
            return self._parser.feed_token(token)
        except lark.UnexpectedToken:
            raise token.error(f"expected {self._expectation()}") from None

    def _expectation(self) -> str:
        accepted = self._parser.accepts()  # type: ignore[no-untyped-call]
        for terminal, description in _EXPECTATIONS.items():
            if terminal in accepted:
                return description
        words = [word for word, terminal in literal_terminals().items() if terminal in accepted]
        closers = [word for word in words if word in ",)]}>"]
        if ":" in words and not closers:
            return "':'"
        return " or ".join(f"'{word}'" for word in sorted(closers or words)) or "nothing more"
