"""The bases of functions, calls and returns, which other dialects share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from dimopt.ir import (
    ISOLATED,
    PURE,
    TERMINATOR,
    Attr,
    Attribute,
    Body,
    CallLike,
    DictionaryAttr,
    FunctionLike,
    FunctionType,
    Operands,
    OptionalAttr,
    Results,
    ReturnLike,
    Type,
)
from dimopt.ir.symbols import verify_held_by_table
from dimopt.ir.traits import Trait
from dimopt.syntax import Argument, Directive, Draft, OpParser, Printer, kinds

ATTRIBUTE_LISTS = kinds.ListOf(kinds.Raw(DictionaryAttr))


def set_attribute_list(draft: Draft, name: str, entries: list[dict[str, Attribute]]) -> None:
    """Sets `arg_attrs` or `res_attrs`, unless all the dictionaries are empty."""
    if any(entries):
        draft.set(name, [DictionaryAttr(each) for each in entries])


def attributes_at(listed: Sequence[DictionaryAttr] | None, index: int) -> DictionaryAttr | None:
    return listed[index] if listed and listed[index].entries else None


class FunctionSignature(Directive):
    """`(%a: t {attrs}) -> (u {attrs})`. It leaves the arguments for `FunctionBody` to declare."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        inputs = self.read_arguments(parser, draft)
        draft.set("function_type", FunctionType(inputs, self.read_results(parser, draft)))

    def read_arguments(self, parser: OpParser, draft: Draft) -> list[Type]:
        is_named = parser.peek(1)[:1] == "%"
        named: list[Argument] = []
        attributes: list[dict[str, Attribute]] = []

        def argument() -> Type:
            name = parser.position
            if is_named:
                parser.operand()
                parser.expect(":")
            type_ = parser.type()
            attributes.append(parser.dictionary())
            location = parser.trailing_location(parser.location(name))
            if is_named:
                named.append(Argument(name, type_, location))
            return type_

        inputs = parser.bracketed("(", argument)
        draft.parts["entry arguments"] = named
        set_attribute_list(draft, "arg_attrs", attributes)
        return inputs

    def read_results(self, parser: OpParser, draft: Draft) -> list[Type]:
        attributes: list[dict[str, Attribute]] = []

        def result() -> Type:
            type_ = self.read_result_type(parser, len(attributes))
            attributes.append(parser.dictionary())
            return type_

        if not parser.accept("->"):
            return []
        if parser.peek() != "(":
            return [self.read_result_type(parser, 0)]
        results = parser.bracketed("(", result)
        set_attribute_list(draft, "res_attrs", attributes)
        return results

    def read_result_type(self, parser: OpParser, index: int) -> Type:
        return parser.type()

    def write(self, printer: Printer, op: Any) -> None:
        self.write_arguments(printer, op)
        results = op.function_type.results
        if results:
            texts = [
                _with(printer, self.format_result(printer, op, n), attributes_at(op.res_attrs, n))
                for n in range(len(results))
            ]
            is_bare = len(texts) == 1 and not attributes_at(op.res_attrs, 0) and texts[0][0] != "("
            printer.write(f" -> {texts[0]}" if is_bare else f" -> ({', '.join(texts)})")

    def write_arguments(self, printer: Printer, op: Any) -> None:
        texts = []
        for index, type_ in enumerate(op.function_type.inputs):
            attributes = attributes_at(op.arg_attrs, index)
            if op.body.blocks:
                texts.append(printer.argument(op.body.entry.arguments[index], attributes))
            else:
                texts.append(_with(printer, printer.show(type_), attributes))
        printer.write(f"({', '.join(texts)})")

    def format_result(self, printer: Printer, op: Any, index: int) -> str:
        return printer.show(op.function_type.results[index])


def _with(printer: Printer, text: str, attributes: Attribute | None) -> str:
    return f"{text} {printer.show(attributes)}" if attributes else text


class FunctionBody(Directive):
    """The region, if there is one, with the arguments that the signature named."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.peek() == "{":
            at, region = parser.position, parser.region(draft.parts.get("entry arguments", ()))
            if not region.blocks:
                raise parser.error("expected non-empty function body", at)
            draft.parts[self.names[0]] = [region]

    def write(self, printer: Printer, op: Any) -> None:
        if (region := getattr(op, self.names[0])).blocks:
            printer.write(" ")
            printer.region(region, entry_arguments=False)


class NamedFunction(FunctionLike):
    sym_name = Attr(kinds.SYMBOL_NAME)
    function_type = Attr(kinds.TypeOf(FunctionType))
    sym_visibility = OptionalAttr(kinds.VISIBILITY)
    arg_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    res_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    body = Body(may_be_empty=True, may_branch=True)

    syntax = (
        "($sym_visibility^)? $sym_name `` "
        "custom<FunctionSignature>($function_type, $arg_attrs, $res_attrs) "
        "attr-dict-with-keyword `` custom<FunctionBody>($body)"
    )
    traits: ClassVar[tuple[Trait, ...]] = (ISOLATED,)

    def verify(self) -> None:
        verify_held_by_table(self)
        signature = self.function_type
        self._verify_attribute_list("argument", self.arg_attrs, len(signature.inputs))
        self._verify_attribute_list("result", self.res_attrs, len(signature.results))
        if self.body.blocks:
            self.verify_entry_arguments()
        elif self.sym_visibility in (None, "public"):
            raise self.error("symbol declaration cannot have public visibility")

    def verify_entry_arguments(self) -> None:
        inputs, arguments = self.function_type.inputs, self.body.entry.arguments
        if len(arguments) != len(inputs):
            raise self.error(
                f"entry block must have {len(inputs)} arguments to match function signature"
            )
        for argument, wanted in zip(arguments, inputs, strict=True):
            if argument.type is not wanted:
                raise self.error(
                    f"type of entry block argument #{argument.index}('{argument.type}') must match "
                    f"the type of the corresponding argument in function signature('{wanted}')"
                )

    def _verify_attribute_list(
        self, noun: str, listed: Sequence[DictionaryAttr] | None, count: int
    ) -> None:
        if listed is not None and len(listed) != count:
            raise self.error(
                f"expects {noun} attribute array to have the same number of elements as the "
                f"number of function {noun}s, got {len(listed)}, but expected {count}"
            )
        if any("." not in key for each in listed or () for key, _ in each.entries):
            raise self.error(f"{noun}s may only have dialect attributes")


class FunctionReturn(ReturnLike):
    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (TERMINATOR, PURE)

    def verify(self) -> None:
        function = self.parent_op
        if not isinstance(function, FunctionLike):
            return
        wanted = function.function_type.results
        if len(self.values) != len(wanted):
            raise self.error(
                f"has {len(self.values)} operands, "
                f"but enclosing function (@{function.symbol}) returns {len(wanted)}"
            )
        for index, (value, type_) in enumerate(zip(self.values, wanted, strict=True)):
            if value.type is not type_:
                raise self.error(
                    f"type of return operand {index} ('{value.type}') doesn't match "
                    f"function result type ('{type_}') in function @{function.symbol}"
                )


class DirectCall(CallLike):
    callee = Attr(kinds.SYMBOL)
    arguments = Operands()
    outputs = Results()

    def verify_symbols(self) -> None:
        function = self.target()
        if function is None:
            raise self.error(f"'{self.callee}' does not reference a valid function")
        signature = function.function_type
        sides = [
            ("operand", self.operand_types, signature.inputs),
            ("result", self.result_types, signature.results),
        ]
        for noun, given, wanted in sides:
            if len(given) != len(wanted):
                raise self.error(f"incorrect number of {noun}s for callee")
            for index, (got, type_) in enumerate(zip(given, wanted, strict=True)):
                if got is not type_:
                    raise self.error(
                        f"{noun} type mismatch: expected {noun} type '{type_}', "
                        f"but provided '{got}' for {noun} number {index}"
                    )
