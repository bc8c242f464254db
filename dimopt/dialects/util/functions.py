"""`util`'s functions, whose results can be tied to arguments to say that they share storage."""

from __future__ import annotations

import dimopt.dialects.util.globals  # noqa: F401 (it defines `ShownVisibility`)
from dimopt.dialects.func.base import (
    ATTRIBUTE_LISTS,
    DirectCall,
    FunctionReturn,
    FunctionSignature,
    NamedFunction,
    attributes_at,
    set_attribute_list,
)
from dimopt.dialects.util.ties import TiedResults, format_results, format_tied, read_tied_results
from dimopt.ir import (
    EXECUTE,
    ISOLATED,
    SINCE_MLIR19,
    Attr,
    Attribute,
    Body,
    FunctionLike,
    FunctionType,
    OptionalAttr,
    Type,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import ANY, TypeOf


class TiedSignature(FunctionSignature):
    """A function's signature. Even a declaration names its arguments, for results to refer to."""

    def read_results(self, parser: OpParser, draft: Draft) -> list[Type]:
        if not parser.accept("->"):
            return []
        arguments = draft.parts["entry arguments"]
        names, types = [each[0] for each in arguments], [each[1] for each in arguments]
        attributes: list[dict[str, Attribute]] = []
        is_enclosed = parser.peek() == "("  # If not, a brace opens the function's body.

        def read_attributes() -> None:
            attributes.append(parser.dictionary() if is_enclosed else {})

        results = read_tied_results(parser, draft, names, types, read_attributes)
        set_attribute_list(draft, "res_attrs", attributes)
        return results

    def write_arguments(self, printer: Printer, op: FuncOp) -> None:
        if op.body.blocks:
            super().write_arguments(printer, op)
            return
        texts = []
        for index, type_ in enumerate(op.function_type.inputs):
            attributes = attributes_at(op.arg_attrs, index)
            suffix = f" {printer.show(attributes)}" if attributes else ""
            texts.append(f"%arg{index}: {printer.show(type_)}{suffix}")
        printer.write(f"({', '.join(texts)})")

    def format_result(self, printer: Printer, op: FuncOp, index: int) -> str:
        signature, tie = op.function_type, op.tied_to(index)
        if tie is None:
            return printer.show(signature.results[index])
        name = printer.name(op.body.entry.arguments[tie]) if op.body.blocks else f"%arg{tie}"
        return format_tied(printer, signature.results[index], name, signature.inputs[tie])


class TiedCallType(Directive):
    """`(t, u) -> (v, %a)`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        inputs = draft.types["arguments"] = parser.bracketed("(", parser.type)
        parser.expect("->")
        draft.types["outputs"] = read_tied_results(parser, draft, draft.parts["arguments"], inputs)

    def write(self, printer: Printer, op: CallOp) -> None:
        texts = []
        for result in op.results:
            if (tie := op.tied_to(result.index)) is None:
                texts.append(printer.show(result.type))
            else:
                tied = op.arguments[tie]
                texts.append(format_tied(printer, result.type, printer.name(tied), tied.type))
        printer.write(f"({printer.types_of(op.arguments)}) -> {format_results(texts)}")


class FuncOp(NamedFunction, TiedResults, name="util.func"):
    """A named function, or the declaration of one."""

    inlining_policy = OptionalAttr(ANY)

    syntax = (
        "custom<ShownVisibility>($sym_visibility) $sym_name `` "
        "custom<TiedSignature>($function_type, $arg_attrs, $res_attrs, $tied_operands) "
        "attr-dict-with-keyword `` custom<FunctionBody>($body)"
    )
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        super().verify()
        self.verify_ties(len(self.function_type.inputs))


class InitializerOp(FunctionLike, name="util.initializer"):
    """Code that runs once, when the module is loaded, in the order of the text."""

    function_type = Attr(TypeOf(FunctionType), default=FunctionType((), ()))
    body = Body(may_branch=True)

    syntax = "attr-dict-with-keyword $body"
    traits = (ISOLATED,)
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        if self.function_type is not FunctionType((), ()) or self.body.entry.arguments:
            raise self.error("must have no arguments and no results")


class ReturnOp(FunctionReturn, name="util.return"):
    """Leaves a function or an initializer."""

    known_in = SINCE_MLIR19
    parents = ("util.initializer", "util.func")


class CallOp(DirectCall, TiedResults, name="util.call"):
    """Calls a function of the same module."""

    arg_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    res_attrs = OptionalAttr(ATTRIBUTE_LISTS)

    syntax = (
        "$callee `(` $arguments `)` @mlir24 prop-dict attr-dict "
        "`:` custom<TiedCallType>($arguments, $outputs, $tied_operands)"
    )
    known_in = SINCE_MLIR19
    promises = {EXECUTE}

    def verify(self) -> None:
        self.verify_ties(len(self.arguments))

    def verify_symbols(self) -> None:
        super().verify_symbols()
        callee = self.target()
        if isinstance(callee, FuncOp) and any(
            self.tied_to(result.index) != callee.tied_to(result.index) for result in self.results
        ):
            raise self.error("function tied operands mismatch")
