"""The parts of scf's syntax that declare the arguments of a region."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir import INDEX, Block, FunctionType, OpFoldResult, Region, Type, Value
from dimopt.ir.registry import op_class
from dimopt.syntax import Argument, Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.directives import MixedTuple


def read_bindings(parser: OpParser) -> tuple[list[Use], list[Use]]:
    """`(%a = %x, %b = %y)`, as the new names and the values that they start with."""

    def binding() -> tuple[Use, Use]:
        name = parser.operand()
        parser.expect("=")
        return name, parser.operand()

    pairs = parser.bracketed("(", binding)
    return [name for name, _ in pairs], [value for _, value in pairs]


def format_bindings(printer: Printer, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    pairs = zip(arguments, values, strict=False)
    return f"({', '.join(f'{printer.name(new)} = {printer.name(old)}' for new, old in pairs)})"


def declare(parser: OpParser, names: Sequence[Use], types: Sequence[Type]) -> list[Argument]:
    pairs = zip(names, types, strict=True)
    return [Argument(name, type_, parser.location(name)) for name, type_ in pairs]


def read_carried(parser: OpParser, draft: Draft, keyword: str, field: str) -> list[Argument]:
    """`keyword(%a = %x) -> (t)`, if it comes next: a loop's initial values and result types."""
    if not parser.accept(keyword):
        draft.types["results"] = []
        return []
    names, draft.parts[field] = read_bindings(parser)
    if parser.peek() != "->":
        raise parser.error("expected '->'")
    types = draft.types["results"] = draft.types[field] = parser.arrow_types()
    if len(types) != len(names):
        raise draft.error("mismatch in number of loop-carried values and defined values")
    return declare(parser, names, types)


def format_carried(printer: Printer, keyword: str, body: Region, inits: Sequence[Value]) -> str:
    if not inits:
        return ""
    bindings = format_bindings(printer, body.entry.arguments[-len(inits) :], inits)
    return f" {keyword}{bindings} -> ({printer.types_of(inits)})"


class CountedLoop(Directive):
    """`%i = %lower to %upper step %step iter_args(%a = %x) -> (t) : i32 {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        counter = parser.operand()
        bounds = {"=": "lower_bound", "to": "upper_bound", "step": "step"}
        for word, field in bounds.items():
            parser.expect(word)
            draft.parts[field] = [parser.operand()]
        carried = read_carried(parser, draft, "iter_args", "init_args")
        types = [parser.type() if parser.accept(":") else INDEX]
        draft.types.update(dict.fromkeys(bounds.values(), types))
        draft.parts["body"] = [parser.region([*declare(parser, [counter], types), *carried])]

    def write(self, printer: Printer, op: Any) -> None:
        counter, lower, upper, step = map(printer.name, (op.induction_var, *op.operands[:3]))
        printer.write(f"{counter} = {lower} to {upper} step {step}")
        printer.write(f"{format_carried(printer, 'iter_args', op.body, op.init_args)} ")
        if op.step.type is not INDEX:
            printer.write(f" : {printer.show(op.step.type)} ")
        printer.region(op.body, entry_arguments=False)


class WhileHead(Directive):
    """`(%a = %x) : (t) -> u {...}`. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        names, draft.parts["inits"] = read_bindings(parser) if parser.peek() == "(" else ([], [])
        parser.expect(":")
        at, signature = parser.position, parser.type()
        if not isinstance(signature, FunctionType):
            raise parser.error("expected function type", at)
        if len(signature.inputs) != len(names):
            counts = f"(expected {len(names)} got {len(signature.inputs)})"
            raise parser.error(f"expected as many input types as operands {counts}", at)
        draft.types.update(inits=list(signature.inputs), results=list(signature.results))
        draft.parts["before"] = [parser.region(declare(parser, names, signature.inputs))]

    def write(self, printer: Printer, op: Any) -> None:
        if op.inits:
            printer.write(f" {format_bindings(printer, op.before.entry.arguments, op.inits)}")
        printer.write(f" : {printer.show(FunctionType(op.operand_types, op.result_types))} ")
        printer.region(op.before, entry_arguments=False)


class ParallelLoop(Directive):
    """`(%i) in (%n)` or `(%i) = (0) to (%n) step (4)`, then `shared_outs(...) -> (t) {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        names = parser.bracketed("(", parser.operand)
        lower, upper, step = (MixedTuple(self.fields[at : at + 2]) for at in (0, 2, 4))
        if parser.accept("in"):
            upper.read(parser, draft)
            draft.set("static_lower_bound", [0] * len(names))
            draft.set("static_step", [1] * len(names))
        else:
            for word, entries in (("=", lower), ("to", upper), ("step", step)):
                parser.expect(word)
                entries.read(parser, draft)
        shared = read_carried(parser, draft, "shared_outs", "outputs")
        body = parser.region([*declare(parser, names, [INDEX] * len(names)), *shared])
        draft.parts["body"] = [body]
        if not body.blocks:
            body.append(Block())
        closer = op_class("scf.forall.in_parallel")
        if not isinstance(body.entry.last, closer):
            body.entry.insert(closer(regions=[Region(Block())], location=draft.location))

    def write(self, printer: Printer, op: Any) -> None:
        def listed(entries: Sequence[OpFoldResult]) -> str:
            texts = [str(each) if isinstance(each, int) else printer.name(each) for each in entries]
            return f"({', '.join(texts)})"

        space = f"in {listed(op.upper_bounds)}"
        if not op.is_normalized:
            space = f"= {listed(op.lower_bounds)} to {listed(op.upper_bounds)}"
            space += f" step {listed(op.steps)}"
        shared = format_carried(printer, "shared_outs", op.body, op.outputs)
        printer.write(f"{listed(op.induction_vars)} {space}{shared} ")
        is_needed = op.results or op.in_parallel.attributes or op.in_parallel.body.entry.first
        printer.region(op.body, entry_arguments=False, terminator=bool(is_needed))


class SwitchResults(Directive):
    """` -> t, u`, with no parentheses. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types["results"] = parser.separated(parser.type) if parser.accept("->") else []

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(f" -> {printer.types_of(op.results)} " if op.results else " ")


class SwitchCases(Directive):
    """`case 1 {...}` any number of times, each on a new line, and the line break after them."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        cases, regions = [], []
        while parser.accept("case"):
            cases.append(parser.integer())
            regions.append(parser.region())
        draft.set("cases", cases)
        draft.parts["case_regions"] = regions

    def write(self, printer: Printer, op: Any) -> None:
        for case, region in zip(op.cases, op.case_regions, strict=True):
            printer.newline()
            printer.write(f"case {case} ")
            printer.region(region, terminator=True)
        printer.newline()


class ParenthesizedResults(Directive):
    """` -> (t, u)` or nothing. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types["results"] = parser.arrow_types()

    def write(self, printer: Printer, op: Any) -> None:
        if op.results:
            printer.write(f" -> ({printer.types_of(op.results)})")
