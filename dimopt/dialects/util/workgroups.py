"""What `flow` and `hal` share about a dispatch's grid: the region that sizes it, and queries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir import BOUNDS, FACTS, INDEX, PURE, Attr, Operation, Region, Result, Type
from dimopt.ir.interned import PLAIN
from dimopt.ir.types import format_results
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import INDEX_INT

COUNT_TYPES = (INDEX, INDEX, INDEX)


class WorkgroupQuery(Operation):
    """A number about the grid of workgroups, along axis `dimension`."""

    dimension = Attr(INDEX_INT)
    result = Result(INDEX)

    traits = (PURE,)
    promises = {FACTS, BOUNDS}

    @property
    def quantity(self) -> str:
        """`workgroup_id`, `workgroup_count` or `workgroup_size`."""
        return f"workgroup_{self.name.rpartition('.')[2]}"

    @property
    def limit(self) -> int | None:
        """The most that the count or the size can be, if the op says. An id is below it."""
        return None


class CountRegion(Directive):
    """`(%a: index) -> (index, index, index) {...}`."""

    result_types: tuple[Type, ...] = COUNT_TYPES

    def is_present(self, op: Any) -> bool:
        return bool(getattr(op, self.names[0]).blocks)

    def read(self, parser: OpParser, draft: Draft) -> None:
        arguments = parser.bracketed("(", parser.argument)
        at = parser.position
        if tuple(parser.arrow_types()) != self.result_types:
            raise parser.error(f"expected '-> {format_results(self.result_types, PLAIN)}'", at)
        draft.parts[self.names[0]] = [parser.isolated_region(arguments)]

    def write(self, printer: Printer, op: Any) -> None:
        region = getattr(op, self.names[0])
        arguments = ", ".join(map(printer.argument, region.entry.arguments))
        printer.write(f"({arguments}) -> {format_results(self.result_types, printer.show)} ")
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
