"""`util`'s functions, whose results can be tied to arguments to say that they share storage."""

from __future__ import annotations

from collections.abc import Sequence

import dimopt.dialects.util.globals  # noqa: F401 (it defines `ShownVisibility`)
from dimopt.dialects.func.families import (
    ATTRIBUTE_LISTS,
    DirectCall,
    FunctionReturn,
    FunctionSignature,
    NamedFunction,
    attributes_at,
    set_attribute_list,
)
from dimopt.ir import (
    EXECUTE,
    ISOLATED,
    SINCE_MLIR19,
    Attr,
    Attribute,
    Body,
    FunctionLike,
    FunctionType,
    Operation,
    OptionalAttr,
    Type,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.kinds import ANY, INDEX_INT, ListOf, TypeOf

_UNTIED = -1


class TiedResults(Operation):
    tied_operands = OptionalAttr(ListOf(INDEX_INT))

    def tied_to(self, index: int) -> int | None:
        """The position of the input whose storage result `index` takes over."""
        ties = self.tied_operands or ()
        return ties[index] if index < len(ties) and ties[index] != _UNTIED else None

    def verify_ties(self, input_count: int) -> None:
        if not all(_UNTIED <= tie < input_count for tie in self.tied_operands or ()):
            raise self.error("has a result that is tied to an operand that does not exist")


def _read_tied_results(
    parser: OpParser, draft: Draft, inputs: Sequence[Use], input_types: Sequence[Type]
) -> tuple[list[Type], list[dict[str, Attribute]]]:
    """What follows the arrow: `t`, `%a`, `%a as t`, or a list of those, maybe with attributes."""
    names = [parser.words[use] for use in inputs[: len(input_types)]]
    ties: list[int] = []
    attributes: list[dict[str, Attribute]] = []

    def result() -> Type:
        if parser.peek()[:1] != "%":
            ties.append(_UNTIED)
            return parser.type()
        if parser.peek() not in names:
            raise parser.error(f"tied operand not found for result reference {parser.peek()}")
        ties.append(names.index(parser.take()))
        return parser.type() if parser.accept("as") else input_types[ties[-1]]

    def listed_result() -> Type:
        type_ = result()
        attributes.append(parser.dictionary())
        return type_

    is_enclosed = parser.peek() == "("
    types = parser.bracketed("(", listed_result) if is_enclosed else parser.separated(result)
    if any(tie != _UNTIED for tie in ties):
        draft.set("tied_operands", ties)
    return types, attributes


def _spell_tied(printer: Printer, type_: Type, input_name: str, input_type: Type) -> str:
    return input_name if type_ is input_type else f"{input_name} as {printer.show(type_)}"


class TiedSignature(FunctionSignature):
    """A function's signature. Even a declaration names its arguments, for results to refer to."""

    def read_results(self, parser: OpParser, draft: Draft) -> list[Type]:
        if not parser.accept("->"):
            return []
        arguments = draft.parts["entry arguments"]
        names, types = [each[0] for each in arguments], [each[1] for each in arguments]
        results, attributes = _read_tied_results(parser, draft, names, types)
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

    def spell_result(self, printer: Printer, op: FuncOp, index: int) -> str:
        signature, tie = op.function_type, op.tied_to(index)
        if tie is None:
            return printer.show(signature.results[index])
        name = printer.name(op.body.entry.arguments[tie]) if op.body.blocks else f"%arg{tie}"
        return _spell_tied(printer, signature.results[index], name, signature.inputs[tie])


class TiedCallType(Directive):
    """`(t, u) -> (v, %a)`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        inputs = draft.types["arguments"] = parser.bracketed("(", parser.type)
        parser.expect("->")
        at = parser.position
        results, attributes = _read_tied_results(parser, draft, draft.parts["arguments"], inputs)
        if any(attributes):
            raise parser.error("expected result types with no attributes", at)
        draft.types["outputs"] = results

    def write(self, printer: Printer, op: CallOp) -> None:
        texts = []
        for result in op.results:
            if (tie := op.tied_to(result.index)) is None:
                texts.append(printer.show(result.type))
            else:
                tied = op.arguments[tie]
                texts.append(_spell_tied(printer, result.type, printer.name(tied), tied.type))
        results = texts[0] if len(texts) == 1 and texts[0][0] != "(" else f"({', '.join(texts)})"
        printer.write(f"({printer.types_of(op.arguments)}) -> {results}")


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
