"""Feeds tokens to Lark's parser for `grammar.lark`, and puts its refusals in MLIR's words."""

from __future__ import annotations

from collections.abc import Container
from functools import cache
from typing import TYPE_CHECKING, Any

import lark
from lark.exceptions import UnexpectedToken
from lark.parse_tree_builder import ParseTreeBuilder
from lark.parsers.lalr_parser_state import ParseConf, ParserState

from dimopt.ir.diagnostics import DimoptError
from dimopt.syntax.tables import STARTS, load_tables

if TYPE_CHECKING:
    from dimopt.syntax.cursor import Cursor

_NO_LEXER: Any = None  # The reader feeds each token itself.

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


@cache
def _configurations() -> dict[str, Any]:
    from dimopt.syntax.actions import Actions

    tables = load_tables()
    callbacks = ParseTreeBuilder(tables.rules, lark.Tree, maybe_placeholders=True).create_callback(
        Actions()
    )
    return {start: ParseConf(tables.states, callbacks, start) for start in STARTS}


def literal_terminals() -> dict[str, str]:
    """The terminal for each word that the grammar spells out."""
    return load_tables().literals


class Parse:
    """One run of Lark's LALR parser from a start rule."""

    def __init__(self, start: str) -> None:
        self._state: Any = ParserState(_configurations()[start], _NO_LEXER)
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

    def _would_take(self, terminal: str) -> bool:
        """Exact, where `accepted` also has what the table allows only in another context."""
        trial = self._state.copy(deepcopy_values=False)
        trial.parse_conf = ParseConf(trial.parse_conf.parse_table, {}, trial.parse_conf.start)
        try:
            trial.feed_token(lark.Token(terminal, ""), terminal == "$END")
        except UnexpectedToken:
            return False
        return True

    def _expectation(self) -> str:
        row = self._table[self._state.position]
        accepted = {
            terminal for terminal in row if terminal.isupper() and self._would_take(terminal)
        }
        for terminal, description in _EXPECTATIONS.items():
            if terminal in accepted:
                return description
        words = [word for word, terminal in literal_terminals().items() if terminal in accepted]
        closers = [word for word in words if word in ",)]}>"]
        if ":" in words and not closers:
            return "':'"
        return " or ".join(f"'{word}'" for word in sorted(closers or words)) or "nothing more"
