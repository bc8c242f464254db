"""The tokens that the lexer gives to Lark."""

from __future__ import annotations

from typing import Any, Self

import lark

from dimopt.ir.diagnostics import DimoptError
from dimopt.syntax.cursor import Cursor


class Token(lark.Token):
    """A terminal with its value, and the position of its first word."""

    __slots__ = ("cursor", "position")
    cursor: Any
    position: int

    def __new__(cls, terminal: str, value: Any, position: int, cursor: Cursor) -> Self:
        # Lark would make the token's text from its value, which may be a whole type or attribute.
        token = str.__new__(cls, terminal)
        token.type, token.value, token.position, token.cursor = terminal, value, position, cursor
        return token

    def error(self, message: str) -> DimoptError:
        cursor: Cursor = self.cursor
        return cursor.error(message, self.position)
