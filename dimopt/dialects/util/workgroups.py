"""The region that counts a dispatch's workgroups, which both `flow` and `hal` ops can have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir import INDEX, Operation, Region, Type
from dimopt.ir.interned import PLAIN
from dimopt.ir.types import spell_results
from dimopt.syntax import Directive, Draft, OpParser, Printer

COUNT_TYPES = (INDEX, INDEX, INDEX)


class CountRegion(Directive):
    """`(%a: index) -> (index, index, index) {...}`."""

    result_types: tuple[Type, ...] = COUNT_TYPES

    def is_present(self, op: Any) -> bool:
        return bool(getattr(op, self.names[0]).blocks)

    def read(self, parser: OpParser, draft: Draft) -> None:
        arguments = parser.bracketed("(", parser.argument)
        at = parser.position
        if tuple(parser.arrow_types()) != self.result_types:
            raise parser.error(f"expected '-> {spell_results(self.result_types, PLAIN)}'", at)
        draft.parts[self.names[0]] = [parser.region(arguments)]

    def write(self, printer: Printer, op: Any) -> None:
        region = getattr(op, self.names[0])
        arguments = ", ".join(map(printer.argument, region.entry.arguments))
        printer.write(f"({arguments}) -> {spell_results(self.result_types, printer.show)} ")
        printer.region(region, entry_arguments=False)


def verify_returns(
    op: Operation, region: Region, terminator: type[Operation], wanted: Sequence[Type]
) -> None:
    for block in region.blocks:
        if isinstance(block.last, terminator) and block.last.operand_types != tuple(wanted):
            listed = ", ".join(map(str, wanted))
            raise op.error(f"expected its region to return ({listed})").with_note(
                block.last.location, "returned here"
            )
