"""Prints IR as MLIR does."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.ir.attributes import DictionaryAttr
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import DimoptError
from dimopt.ir.dominance import successors_of
from dimopt.ir.eras import Era
from dimopt.ir.limits import MAX_NESTING, REGIONS_TOO_DEEP, make_room_for_nesting
from dimopt.ir.operation import GenericForm, Operation, UnknownOp, VerbatimOp
from dimopt.ir.strings import quote
from dimopt.ir.traits import ISOLATED
from dimopt.ir.types import FunctionType
from dimopt.syntax.elements import Steps, steps_of
from dimopt.syntax.formats import syntax_of
from dimopt.syntax.generic import generic_form
from dimopt.syntax.names import Names
from dimopt.syntax.op_names import name_in, word_for_op
from dimopt.syntax.op_printer import Printer, PrintOptions, location_attribute


def print_op(op: Operation, options: PrintOptions = PrintOptions()) -> str:  # noqa: B008
    return "".join(print_pieces(op, options))


def print_pieces(op: Operation, options: PrintOptions) -> list[str]:
    """The text of `print_op` in pieces, so that large weights need not be copied to be written."""
    make_room_for_nesting()
    printer = IRPrinter(op, options)
    printer.op(op)
    printer.pieces.insert(0, printer.show.header())
    printer.pieces += printer.show.footer(options.longest_resource)
    return printer.pieces


def format_op(op: Operation) -> str:
    """The op alone, with no aliases, and with the names that its values have in their function."""
    make_room_for_nesting()
    around = [op, *op.ancestors()]
    scope = next((each for each in around if ISOLATED in each.traits), around[-1])
    printer = IRPrinter(scope, PrintOptions(local_scope=True))
    printer.op(op)
    return "".join(printer.pieces).removesuffix("\n")


Operation.formatter = format_op


_Form = tuple[Era, Steps | None]
"""How an op is printed. The generic form has no steps."""


class IRPrinter(Printer):
    """Prints `root` or any op inside it, with the names that its values have in `root`."""

    def __init__(self, root: Operation, options: PrintOptions) -> None:
        super().__init__(root, options)
        self._default_dialect = "builtin"
        self._forms: dict[tuple[type[Operation], Era, str, bool], _Form] = {}
        self._generic_forms: dict[Operation, GenericForm] = {}
        self._names = Names(root, self._prepare_generic if options.generic else None)
        self.name = self._names.values.__getitem__

    def op(self, op: Operation) -> None:
        write = self.write
        if results := op.results:
            defined = self.name(results[0]) if len(results) == 1 else self._names.result_lists[op]
            write(f"{self.indent}{defined} = ")
        else:
            write(self.indent)
        key = (type(op), op.eras, self._default_dialect, not op.attributes)
        self.era, steps = self._forms.get(key) or self._new_form(*key)
        if steps is None:
            if isinstance(op, VerbatimOp):
                self._verbatim(op)
                return
            self._generic(op)
        else:
            for text, write_element in steps:
                write(text)
                if write_element is not None:
                    write_element(self, op)
        if self.options.debug_info:
            write(f" {self.show.trailing(location_attribute(op.location))}")
        write("\n")

    def _new_form(
        self, kind: type[Operation], written: Era, default_dialect: str, is_bare: bool
    ) -> _Form:
        era = self.style.era_for(kind, written & kind.known_in or kind.known_in)
        elements = (
            syntax_of(kind).format_in(era) if kind.syntax and not self.options.generic else None
        )
        word = word_for_op(kind, era, default_dialect)
        form = era, None if elements is None else steps_of(elements, word, is_bare)
        self._forms[kind, written, default_dialect, is_bare] = form
        return form

    def _prepare_generic(self, op: Operation) -> list[Region]:
        key = (type(op), op.eras, "", False)
        era, _ = self._forms.get(key) or self._new_form(*key)
        if era is Era.Y2021 and name_in(type(op), era) == op.name:
            # Nothing in its generic form would tell that it is older than its file.
            era = self.style.era_for(Operation, op.known_in)
        self._generic_forms[op] = generic_form(op, era)
        return self._generic_forms[op].regions

    def _verbatim(self, op: VerbatimOp) -> None:
        pieces = (self.name(op.operands[p]) if isinstance(p, int) else p for p in op.pieces)
        self.write("".join(pieces).replace("\n", f"\n{self.indent}") + "\n")

    def _generic(self, op: Operation) -> None:
        name = op.name if isinstance(op, UnknownOp) else name_in(type(op), self.era)
        self.write(f"{quote(name)}({self.names(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.block_name, op.successors))}]")
        form = self._generic_forms.pop(op, None) or generic_form(op, self.era)
        if form.inherent:
            self.write(f" <{self.show(DictionaryAttr(form.inherent))}>")
        elif isinstance(op, UnknownOp) and op.properties:
            self.write(f" <{self.show(op.properties)}>")
        for number, region in enumerate(form.regions):
            self.write(", " if number else " (")
            region.parent = op  # One made just for this form has none yet.
            is_labelled = any(block.arguments or not block.first for block in region.blocks[:1])
            self._region(region, op, is_labelled, lambda block: [*block.ops, *form.closers])
        self.write(")" if form.regions else "")
        self.dictionary(form.discardable)
        self.write(f" : {self.show(FunctionType(op.operand_types, op.result_types))}")

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool | None = None
    ) -> None:
        holder = region.parent
        assert holder

        def shown(block: Block) -> list[Operation]:
            ops = block.ops
            if terminator is None:
                is_implied = len(region.blocks) == 1 and ops and _is_implicit(ops[-1], holder)
                return ops[:-1] if is_implied else ops
            return ops if terminator else ops[:-1]

        is_labelled = entry_arguments and bool(region.blocks and region.entry.arguments)
        self._region(region, holder, is_labelled, shown)

    def _region(
        self,
        region: Region,
        holder: Operation,
        is_entry_labelled: bool,
        shown: Callable[[Block], list[Operation]],
    ) -> None:
        if self.options.skip_regions:
            self.write("{...}")
            return
        if len(self.indent) >= 2 * MAX_NESTING:  # It could not be read back.
            raise DimoptError(holder.location, f"the output's {REGIONS_TOO_DEEP}")
        outer = self.indent, self.era, self._default_dialect
        self._default_dialect = holder.default_dialect
        self.write("{\n")
        predecessors: dict[Block, list[Block]] = {}
        for block in region.blocks if len(region.blocks) > 1 else ():
            for successor in successors_of(block):
                predecessors.setdefault(successor, []).append(block)
        for block in region.blocks:
            if block is not region.entry:
                self._label(block, self._predecessor_comment(predecessors.get(block, [])))
            elif is_entry_labelled:
                self._label(block, "")
            self.indent += "  "
            for op in shown(block):
                self.op(op)
            self.indent = outer[0]
        self.indent, self.era, self._default_dialect = outer
        self.write(f"{self.indent}}}")

    def _label(self, block: Block, comment: str) -> None:
        arguments = f"({', '.join(map(self.argument, block.arguments))})" if block.arguments else ""
        self.write(f"{self.indent}{self.block_name(block)}{arguments}:{comment}\n")

    def _predecessor_comment(self, predecessors: list[Block]) -> str:
        if not predecessors:
            return "  // no predecessors"
        count = "pred" if len(predecessors) == 1 else f"{len(predecessors)} preds"
        return f"  // {count}: {', '.join(map(self.block_name, predecessors))}"


def _is_implicit(terminator: Operation, holder: Operation) -> bool:
    return not (terminator.operands or terminator.attributes or terminator.regions) and any(
        field.implicit_terminator == terminator.name for field in holder.schema.regions
    )
