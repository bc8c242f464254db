"""Types and attributes from their text, for the patterns and passes of users."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from dimopt.ir import Attribute, Type
from dimopt.syntax import Parser
from dimopt.syntax.aliases import FileTables
from dimopt.syntax.source import text_source

T = TypeVar("T")


def parse_type(text: str) -> Type:
    """The type that is written so, such as `tensor<?x4xf32>`."""
    return _read_whole(text, Parser.type)


def parse_attribute(text: str) -> Attribute:
    """The attribute that is written so, such as `dense<1.0> : tensor<4xf32>`."""
    return _read_whole(text, Parser.attribute)


def _read_whole(text: str, read: Callable[[Parser], T]) -> T:
    source = text_source("<input>", text)
    parser = Parser(FileTables(source), source.text)
    found = read(parser)
    if parser.peek():
        raise parser.error("expected nothing more")
    return found
