"""The handles of `hal`, and the attributes whose insides matter here."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, NamedTuple

from dimopt.ir import I32, I64, Attribute, IntegerAttr, IntegralType, OpaqueAttr, OpaqueType
from dimopt.ir.interned import Formatter
from dimopt.syntax import Parser
from dimopt.syntax.cursor import is_string
from dimopt.syntax.kinds import Kind, Stripped

BUFFER = OpaqueType("hal.buffer")
BUFFER_VIEW = OpaqueType("hal.buffer_view")
FENCE = OpaqueType("hal.fence")


class _WrittenInFull(Stripped):
    def to_text(self, attribute: OpaqueAttr, show: Formatter) -> str:
        return show(attribute)


LAYOUT = Stripped("hal.pipeline.layout")
FULL_LAYOUT = _WrittenInFull(LAYOUT.name)


class LayoutCounts(NamedTuple):
    constants: int
    bindings: int


@cache
def layout_counts(layout: OpaqueAttr) -> LayoutCounts:
    """How many push constants and bindings a `#hal.pipeline.layout` declares."""
    constants = re.search(r"constants\s*=\s*([0-9]{1,18})\b", layout.text)
    bindings = re.findall(r"<[^<>]*>", layout.text)
    return LayoutCounts(int(constants[1]) if constants else 0, len(bindings))


class BitFlags(Kind[frozenset[str]]):
    """A set of words, stored as the bits of an integer and written `A`, `"A|B"` or `"None"`."""

    def __init__(self, words: str, type_: IntegralType) -> None:
        self.words = words.split()
        self.type = type_
        self.description = f"flags among {', '.join(self.words)}"

    def accepts(self, attribute: Attribute) -> bool:
        is_typed = isinstance(attribute, IntegerAttr) and attribute.type is self.type
        return is_typed and self.encode(self.decode(attribute)) is attribute

    def decode(self, attribute: Any) -> frozenset[str]:
        return frozenset(word for bit, word in enumerate(self.words) if attribute.value >> bit & 1)

    def encode(self, value: frozenset[str]) -> Attribute:
        return IntegerAttr(sum(1 << self.words.index(word) for word in value), self.type)

    def read(self, parser: Parser) -> Attribute:
        at = parser.position
        text = parser.string() if is_string(parser.peek()) else parser.keyword()
        words = frozenset(word.strip() for word in text.split("|")) - {"None"}
        if not words.issubset(self.words):
            raise parser.error(f"expected one of: None, {', '.join(self.words)}", at)
        return self.encode(words)

    def to_text(self, attribute: Attribute, show: Formatter) -> str:
        words = sorted(self.decode(attribute), key=self.words.index)
        return words[0] if len(words) == 1 else f'"{"|".join(words) or "None"}"'


DESCRIPTOR_FLAGS = BitFlags("ReadOnly Indirect", I32)
FENCE_FLAGS = BitFlags("Reserved", I64)
