"""The code of dispatches once it has been outlined, and the op that runs it."""

from __future__ import annotations

from typing import Any

import dimopt.dialects.util.globals  # noqa: F401 (it defines `ShownVisibility`)
from dimopt.dialects.builtin.ops import ModuleOp
from dimopt.dialects.flow.dispatches import DISPATCH_TYPE, DispatchLike, ReturnOp
from dimopt.dialects.util.workgroups import COUNT_TYPES, verify_returns
from dimopt.ir import (
    EXECUTE,
    ISOLATED,
    PURE,
    SINCE_MLIR19,
    SYMBOL_TABLE,
    TERMINATOR,
    Attr,
    Body,
    FunctionLike,
    LaunchLike,
    Operation,
    OptionalAttr,
    StringAttr,
    lookup_symbol,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import SYMBOL, SYMBOL_NAME, SYMBOL_PATH, VISIBILITY, ListOf


class _Named(Operation):
    sym_name = Attr(SYMBOL_NAME)
    sym_visibility = OptionalAttr(VISIBILITY)

    known_in = SINCE_MLIR19


class ExecutableOp(_Named, name="flow.executable"):
    """A module with the code of some dispatches, and the exports that name its entry points."""

    body = Body(implicit_terminator="flow.executable_end")

    syntax = "custom<ShownVisibility>($sym_visibility) $sym_name attr-dict-with-keyword $body"
    traits = (ISOLATED, SYMBOL_TABLE)


class ExecutableEndOp(Operation, name="flow.executable_end"):
    """Ends an executable."""

    syntax = "attr-dict"
    traits = (TERMINATOR,)
    parents = ("flow.executable",)
    known_in = SINCE_MLIR19


class ExportedName(Directive):
    """`@function`, followed by `as("name")` if the export has another name than the function."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.set("function_ref", name := parser.symbol_name())
        if parser.accept("as"):
            parser.expect("(")
            name = parser.string()
            parser.expect(")")
        draft.set("sym_name", name)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.attributes["function_ref"]))
        if op.sym_name != op.function_ref:
            printer.write(f" as({printer.show(StringAttr(op.sym_name))})")


class ExecutableExportOp(_Named, name="flow.executable.export"):
    """Makes a function an entry point. Its region gives the grid for a workload."""

    function_ref = Attr(SYMBOL)
    workgroup_count = Body(may_be_empty=True, may_branch=True)

    syntax = (
        "custom<ShownVisibility>($sym_visibility) custom<ExportedName>($sym_name, $function_ref) "
        "(`workgroups` `` custom<CountRegion>($workgroup_count)^)? attr-dict-with-keyword"
    )
    traits = (ISOLATED,)
    parents = ("flow.executable",)

    def function(self) -> FunctionLike | None:
        modules = (op for op in self.block.ops if isinstance(op, ModuleOp))
        found = next((each.regions[0].entry.symbol(self.function_ref) for each in modules), None)
        return found if isinstance(found, FunctionLike) else None

    def verify_regions(self) -> None:
        verify_returns(self, self.workgroup_count, ReturnOp, COUNT_TYPES)


class EntryPoints(Directive):
    """`@executable::@export`, or several of those in braces."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        is_list = parser.peek() == "{"
        entries = parser.bracketed("{", parser.attribute) if is_list else [parser.attribute()]
        draft.set(self.names[0], entries)

    def write(self, printer: Printer, op: Any) -> None:
        text = ", ".join(map(printer.show, op.entry_points))
        printer.write(text if len(op.entry_points) == 1 else f"{{{text}}}")


class DispatchOp(DispatchLike, LaunchLike, name="flow.dispatch"):
    """Runs an exported function over its grid. Several entry points are alternatives."""

    entry_points = Attr(ListOf(SYMBOL_PATH))

    syntax = (
        "custom<EntryPoints>($entry_points) (`` `[` $workload^ `]`)? `` `(` $arguments `)` "
        f"attr-dict `:` {DISPATCH_TYPE}"
    )
    traits = (PURE,)
    promises = {EXECUTE}

    def exports(self) -> list[ExecutableExportOp]:
        """Those that the file has. As in IREE, it is no error for one to be missing."""
        found = (lookup_symbol(self, *entry.path) for entry in self.entry_points)
        return [op for op in found if isinstance(op, ExecutableExportOp)]

    def launched(self) -> FunctionLike | None:
        return next((export.function() for export in self.exports()), None)

    def verify(self) -> None:
        super().verify()
        if not self.entry_points:
            raise self.error("at least one entry point reference is required")

    def verify_symbols(self) -> None:
        for export in self.exports():
            self.verify_workload(self.workload, export.workgroup_count)
