"""Formats types and attributes for the printer, and collects the aliases and blobs they need."""

from __future__ import annotations

from dimopt.ir.affine_map import AffineMap, IntegerSet
from dimopt.ir.attributes import LocationAttr
from dimopt.ir.dense import DenseAttr, DenseResourceAttr, Resource
from dimopt.ir.eras import Era, Style
from dimopt.ir.interned import Formatter, Interned
from dimopt.ir.strings import bare_or_quoted

_NUMBERED = {AffineMap: "#map", IntegerSet: "#set"}


class AliasFormatter(Formatter):
    def __init__(self, style: Style, uses_aliases: bool, most_elements: int | None = None) -> None:
        self.style = style
        self.uses_aliases = uses_aliases
        self.most_elements = most_elements
        self.texts: dict[Interned, str] = {}
        # Each kind comes ahead of those that can mention it.
        self._definitions: dict[str, list[str]] = {"#map": [], "#set": [], "": [], "#loc": []}
        self._location_aliases: dict[LocationAttr, str] = {}
        self._resources: dict[str, Resource] = {}

    def era_of(self, kind: type) -> Era:
        return self.style.era_for(kind)

    def __call__(self, item: Interned) -> str:
        text = self.texts.get(item)
        if text is None:
            text = self.texts[item] = self._first_mention(item)
        return text

    def _first_mention(self, item: Interned) -> str:
        if isinstance(item, DenseAttr) and self._is_too_large(item):
            return f"dense_resource<__elided__> : {self(item.type)}"
        text = item.to_text(self)
        if isinstance(item, DenseResourceAttr):
            self._resources[item.resource.name] = item.resource
        if not self.uses_aliases:
            return text
        if prefix := _NUMBERED.get(type(item)):
            return self._define_numbered(prefix, text)
        if name := self.style.alias_names.get(item):
            self._definitions[""].append(f"{name} = {text}\n")
        return name or text

    def _is_too_large(self, constant: DenseAttr) -> bool:
        count, limit = constant.type.element_count or 0, self.most_elements
        return limit is not None and count > limit and not constant.is_splat

    def _define_numbered(self, prefix: str, text: str) -> str:
        name = f"{prefix}{len(self._definitions[prefix]) or ''}"
        self._definitions[prefix].append(f"{name} = {text}\n")
        return name

    def trailing(self, location: LocationAttr) -> str:
        """`loc(...)` after an op, where the alias may be one from the end of the file."""
        if not self.uses_aliases:
            return self(location)
        if location not in self._location_aliases:
            self._location_aliases[location] = self._define_numbered("#loc", self(location))
        return f"loc({self._location_aliases[location]})"

    def header(self) -> str:
        return "".join(line for kind in ("#map", "#set", "") for line in self._definitions[kind])

    def footer(self, longest_blob: int | None = None) -> list[str]:
        """In pieces, of which each blob is one."""
        blobs = [
            piece
            for name, resource in self._resources.items()
            if resource.literal and (longest_blob is None or len(resource.literal) <= longest_blob)
            for piece in (",\n", f"      {bare_or_quoted(name)}: ", resource.literal)
        ]
        opening, closing = "\n{-#\n  dialect_resources: {\n    builtin: {\n", "\n    }\n  }\n#-}\n"
        return [*self._definitions["#loc"], *([opening, *blobs[1:], closing] if blobs else ())]
