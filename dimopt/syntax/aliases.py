"""What the parts of one file share: its aliases, its blobs, and what has been parsed so far."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from dimopt.ir.affine import AffineExpr
from dimopt.ir.dense import Resource
from dimopt.ir.diagnostics import Source
from dimopt.ir.eras import Style
from dimopt.ir.floats import FLOAT_FORMATS
from dimopt.ir.interned import Interned
from dimopt.ir.limits import MAX_NESTING, TOO_DEEP
from dimopt.ir.types import I1, I8, I16, I32, I64, INDEX, FloatType, NoneType, Type

_COMMON_TYPES = (INDEX, I1, I8, I16, I32, I64, NoneType(), *map(FloatType, FLOAT_FORMATS))
_SMALLEST_EXPANSION_LIMIT = 1 << 24
_ALL_USES = 32  # How many times the limit for one attribute holds for all of a file's.
_SHORT_ALIAS = 1024


class FileTables:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.style = Style()
        self.aliases: dict[str, Interned] = {}
        self.resources: dict[str, Resource] = {}
        self.types: dict[str, Type] = {str(type_): type_ for type_ in _COMMON_TYPES}
        self.parsed: dict[tuple[str, ...], Interned] = {}  # By start rule and words.
        self.open_brackets = 0  # How many `name<...>` words are being read inside one another.
        self._sizes: dict[Interned, tuple[int, int]] = {}
        self._longest = max(_SMALLEST_EXPANSION_LIMIT, 8 * len(source.text))
        self._expansion = 0

    def resource(self, name: str) -> Resource:
        return self.resources.setdefault(name, Resource(name))

    def check_size(self, item: Interned) -> None:
        """Raises ValueError if `item` nests too deep, or is vast with its aliases written out."""
        _, length = self._measure(item, MAX_NESTING)
        if length > self._longest:
            raise ValueError(f"aliases expand to more than {length} characters here")

    def define_alias(self, name: str, meaning: Interned) -> None:
        """Raises ValueError if the file is vast with all uses of its aliases written out."""
        self.aliases[name] = meaning
        _, length = self._measure(meaning, MAX_NESTING)
        if length > _SHORT_ALIAS:
            self._expansion += length * self._mentions[name]
            if self._expansion > _ALL_USES * self._longest:
                raise ValueError(f"aliases expand to more than {self._expansion} characters in all")

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(re.findall(r"[#!][\w$.-]+", self.source.text))

    def _measure(self, part: object, levels_left: int) -> tuple[int, int]:
        """The depth of `part`, and roughly the length of its text."""
        if isinstance(part, str | bytes):
            return 0, len(part)
        if isinstance(part, tuple):
            sizes = [self._measure(each, levels_left) for each in part]
            return max((depth for depth, _ in sizes), default=0), sum(n for _, n in sizes)
        if not isinstance(part, Interned) or isinstance(part, AffineExpr):
            return 0, 2
        if part not in self._sizes and levels_left >= 0:
            depth, length = self._measure(part.parts, levels_left - 1)
            self._sizes[part] = depth + 1, length + 2
        if levels_left < 0 or self._sizes[part][0] > levels_left + 1:
            raise ValueError(TOO_DEEP)
        return self._sizes[part]
