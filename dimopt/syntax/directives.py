"""Directives that several dialects share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from dimopt.ir.queries import DYNAMIC, OpFoldResult
from dimopt.ir.types import format_results
from dimopt.syntax.draft import Draft
from dimopt.syntax.elements import Directive
from dimopt.syntax.op_parser import OpParser
from dimopt.syntax.op_printer import Printer
from dimopt.syntax.scopes import Use


def read_mixed(parser: OpParser, opener: str, uses: list[Use]) -> list[int]:
    """`[%a, 4]`, with `DYNAMIC` in place of each value. The values are added to `uses`."""

    def entry() -> int:
        if parser.peek()[:1] == "%":
            uses.append(parser.operand())
            return DYNAMIC
        if not parser.at_integer():
            raise parser.error("expected SSA value or integer")
        return parser.integer()

    return parser.bracketed(opener, entry)


def format_mixed(printer: Printer, entries: Iterable[OpFoldResult]) -> str:
    return ", ".join([str(e) if isinstance(e, int) else printer.name(e) for e in entries])


class MixedList(Directive):
    """`[%a, 4]`: an operand field, and the integer array that marks where its values go."""

    brackets = "[]"

    def is_next(self, parser: OpParser) -> bool:
        return parser.peek() == self.brackets[0]

    def read(self, parser: OpParser, draft: Draft) -> None:
        uses: list[Use] = []
        draft.set(self.names[1], read_mixed(parser, self.brackets[0], uses))
        draft.parts[self.names[0]] = uses

    def write(self, printer: Printer, op: Any) -> None:
        names = map(printer.name, getattr(op, self.names[0]))
        texts = [next(names) if n == DYNAMIC else str(n) for n in getattr(op, self.names[1]) or ()]
        printer.write(f"{self.brackets[0]}{', '.join(texts)}{self.brackets[1]}")


class MixedTuple(MixedList):
    """`(%a, 4)`."""

    brackets = "()"


class ArrowTypes(Directive):
    """` -> t`, ` -> (t, u)` or nothing, for a field of results. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types[self.names[0]] = parser.arrow_types()

    def write(self, printer: Printer, op: Any) -> None:
        if types := [value.type for value in op.schema.members(op, self.fields[0])]:
            printer.write(f" -> {format_results(types, printer.show)}")
