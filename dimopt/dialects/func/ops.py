"""The ops of the func dialect."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.func.base import ATTRIBUTE_LISTS, DirectCall, FunctionReturn, NamedFunction
from dimopt.ir import (
    EXECUTE,
    PATTERNS,
    PURE,
    Attr,
    Era,
    FunctionType,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    Result,
    Results,
    lookup_symbol,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds


class FuncOp(NamedFunction, name="func.func"):
    """A named function, or the declaration of one."""

    no_inline = Attr(kinds.PRESENT, default=False)

    former_names = {"func": Era.Y2021}
    default_dialect = "func"


class ReturnOp(FunctionReturn, name="func.return"):
    """Leaves a function with its results."""

    former_names = {"std.return": Era.Y2021}
    parents = ("func.func",)


class CallOp(DirectCall, name="func.call"):
    """Calls a function of the same module."""

    arg_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    res_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    no_inline = Attr(kinds.PRESENT, default=False)

    syntax = (
        "$callee `(` $arguments `)` @mlir24 prop-dict attr-dict "
        "`:` functional-type($arguments, results)"
    )
    former_names = {"std.call": Era.Y2021}
    promises = {EXECUTE}


class ConstantOp(Operation, name="func.constant"):
    """A function of the same module, as a value."""

    value = Attr(kinds.SYMBOL)
    result = Result(FunctionType)

    syntax = "attr-dict $value `:` type($result)"
    traits = (PURE,)
    promises = {EXECUTE}
    result_name = "f"

    def target(self) -> FuncOp | None:
        function = lookup_symbol(self, self.value)
        return function if isinstance(function, FuncOp) else None

    def verify_symbols(self) -> None:
        function = self.target()
        if function is None:
            raise self.error(f"reference to undefined function '{self.value}'")
        if function.function_type is not self.result.type:
            raise self.error("reference to function with mismatched type")


class CalleeType(Directive):
    """The type of the function that is called, which gives those of the arguments and results."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, signature = parser.position, parser.type()
        if not isinstance(signature, FunctionType):
            raise parser.error("expected function type", at)
        draft.types.update(operands=[signature, *signature.inputs], results=[*signature.results])

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.callee.type))


class CallIndirectOp(Operation, name="func.call_indirect"):
    """Calls a function that is given as a value."""

    callee = Operand(FunctionType)
    arguments = Operands()
    arg_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    res_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    outputs = Results()

    syntax = """
        $callee `(` $arguments `)`
        @mlir24 (`arg_attrs` `=` $arg_attrs^)? @mlir24 (`res_attrs` `=` $res_attrs^)?
        attr-dict `:` custom<CalleeType>()
    """
    former_names = {"std.call_indirect": Era.Y2021}
    promises = {PATTERNS, EXECUTE}

    def verify(self) -> None:
        if self.callee.type is not FunctionType(self.operand_types[1:], self.result_types):
            raise self.error("needs arguments and results that match the type of its callee")
