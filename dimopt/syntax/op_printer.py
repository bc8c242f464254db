"""What a format string or a directive may ask for while it prints one op."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from dimopt.ir.attributes import Attribute, LocationAttr, format_entries
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import Location
from dimopt.ir.eras import Era
from dimopt.ir.operation import Operation, style_of
from dimopt.ir.strings import quote
from dimopt.ir.values import Value
from dimopt.syntax.alias_formatter import AliasFormatter
from dimopt.syntax.names import Names


class PrintOptions(NamedTuple):
    generic: bool = False
    local_scope: bool = False
    """Write each attribute where it is used, with no aliases."""
    debug_info: bool = False
    skip_regions: bool = False
    most_elements: int | None = None
    """A dense constant with more, unless it is a splat, is printed as an elided resource."""
    longest_resource: int | None = None
    """A resource whose text has more characters is left out."""


class Printer:
    """A directive writes with `write`, and gets the text of a type or attribute from `show`."""

    name: Callable[[Value], str]
    """What a value is called, as in `%0`."""
    _names: Names

    def __init__(self, root: Operation, options: PrintOptions) -> None:
        self.options = options
        self.style = style_of(root)
        self.show = AliasFormatter(self.style, not options.local_scope, options.most_elements)
        self.pieces: list[str] = []
        self.write = self.pieces.append
        self.era = Era.MLIR22
        """The era of the op that is being printed."""
        self.indent = ""

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.name, values))

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([self.show(value.type) for value in values])

    def block_name(self, block: Block) -> str:
        return self._names.blocks.get(block, "^INVALIDBLOCK")

    def argument(self, value: Value, attributes: Attribute | None = None) -> str:
        """`%name: type`, as a block or a function declares it."""
        text = f"{self.name(value)}: {self.show(value.type)}"
        if attributes:
            text += f" {self.show(attributes)}"
        if self.options.debug_info:
            text += f" {self.show(location_attribute(value.location))}"
        return text

    def dictionary(self, entries: Mapping[str, Attribute], keyword: str = "") -> None:
        """Writes ` {a = 1}` after `keyword`, or nothing if there are no entries."""
        if entries:
            text = format_entries(sorted(entries.items()), self.show)
            self.write(f" {keyword} {{{text}}}" if keyword else f" {{{text}}}")

    def newline(self, extra_indent: int = 0) -> None:
        self.write(f"\n{self.indent}{' ' * extra_indent}")

    def op(self, op: Operation) -> None:
        """Writes a whole op, on lines of its own."""
        raise NotImplementedError

    def inline_op(self, op: Operation) -> None:
        """Writes an op within the line of another, with no names for its results."""
        era, start = self.era, len(self.pieces)
        self.op(op)
        self.era, text = era, "".join(self.pieces[start:]).strip()
        self.pieces[start:] = [text.partition(" = ")[2] if op.results else text]

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool | None = None
    ) -> None:
        """Writes `{...}`, by default with the terminators that are not implicit.

        `entry_arguments` is False if the op's own syntax has declared them.
        """
        raise NotImplementedError


def location_attribute(location: Location) -> LocationAttr:
    if location.written or not location.place:
        return location.written or LocationAttr("unknown")
    line, column = location.line_and_column
    return LocationAttr(f"{quote(location.file)}:{line}:{column}")
