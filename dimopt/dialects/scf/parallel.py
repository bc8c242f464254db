"""`scf.parallel`, and the ops that reduce the values of its iterations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.scf.base import RegionFlow
from dimopt.dialects.scf.directives import declare
from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    INDEX,
    PATTERNS,
    PURE,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    Bodies,
    Body,
    LoopBounds,
    LoopLike,
    Operand,
    Operands,
    Operation,
    Value,
    constant_int,
)
from dimopt.ir.types import format_results
from dimopt.syntax import Directive, Draft, OpParser, Printer


class ReducingLoop(Directive):
    """`(%i) = (%lower) to (%upper) step (%step) init (%x) -> t {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        names = parser.bracketed("(", parser.operand)
        for word, field in (("=", "lower_bounds"), ("to", "upper_bounds"), ("step", "steps")):
            parser.expect(word)
            draft.parts[field] = parser.bracketed("(", parser.operand)
        if parser.accept("init"):
            draft.parts["inits"] = parser.bracketed("(", parser.operand)
        draft.types["results"] = draft.types["inits"] = parser.arrow_types()
        draft.parts["body"] = [parser.region(declare(parser, names, [INDEX] * len(names)))]

    def write(self, printer: Printer, op: Any) -> None:
        lists = (op.induction_vars, op.lower_bounds, op.upper_bounds, op.steps)
        printer.write("({}) = ({}) to ({}) step ({}) ".format(*map(printer.names, lists)))
        if op.inits:
            types = format_results(op.result_types, printer.show)
            printer.write(f"init ({printer.names(op.inits)}) -> {types} ")
        printer.region(op.body, entry_arguments=False, terminator=True)


class ReduceReturnOp(Operation, name="scf.reduce.return"):
    """Ends a region of an `scf.reduce` with the combination of its two arguments."""

    value = Operand()

    syntax = "$value attr-dict `:` type($value)"
    traits = (PURE, TERMINATOR)
    parents = ("scf.reduce",)


class Reductions(Directive):
    """Any number of regions, with commas between. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if draft.parts.get("values"):
            draft.parts["combiners"] = parser.separated(parser.region)

    def write(self, printer: Printer, op: Any) -> None:
        for number, region in enumerate(op.combiners):
            printer.write(", " if number else " ")
            printer.region(region)


class ReduceOp(Operation, name="scf.reduce"):
    """Ends an `scf.parallel` with one value for each result, and a region that combines two."""

    values = Operands()
    combiners = Bodies()

    syntax = "(`(` $values^ `:` type($values) `)`)? `` custom<Reductions>() attr-dict"
    traits = (TERMINATOR, RECURSIVE_EFFECTS)
    parents = ("scf.parallel",)

    def verify(self) -> None:
        if len(self.combiners) != len(self.values):
            raise self.error(f"expects one region for each of its {len(self.values)} operands")

    def verify_regions(self) -> None:
        for number, (value, region) in enumerate(zip(self.values, self.combiners, strict=True)):
            if [argument.type for argument in region.entry.arguments] != [value.type] * 2:
                raise self.error(
                    f"expected two block arguments with type '{value.type}' "
                    f"in the {number}-th reduction region"
                )
            last = region.entry.terminator
            if not isinstance(last, ReduceReturnOp):
                raise self.error(
                    "reduction bodies must be terminated with an 'scf.reduce.return' op"
                )
            if last.value.type is not value.type:
                raise last.error(
                    f"must have type '{value.type}' (the type of the reduction inputs)"
                )


class ParallelOp(RegionFlow, LoopLike, name="scf.parallel"):
    """Runs its body for each point of a grid, in any order, and reduces what each run gives."""

    lower_bounds = Operands(INDEX)
    upper_bounds = Operands(INDEX)
    steps = Operands(INDEX)
    inits = Operands()
    body = Body(implicit_terminator="scf.reduce")

    syntax = "custom<ReducingLoop>() attr-dict"
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}
    is_parallel = True

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.arguments

    @property
    def loop_bounds(self) -> Sequence[LoopBounds]:
        return [*map(LoopBounds, self.lower_bounds, self.upper_bounds, self.steps)]

    def verify(self) -> None:
        rank = len(self.steps)
        if not rank or not rank == len(self.lower_bounds) == len(self.upper_bounds):
            raise self.error("needs as many lower bounds, upper bounds and steps, and at least one")
        if any((size := constant_int(step)) is not None and size <= 0 for step in self.steps):
            raise self.error("constant step operand must be positive")
        if [counter.type for counter in self.induction_vars] != [INDEX] * rank:
            raise self.error(f"expects {rank} induction variables of index type")
        if tuple(value.type for value in self.inits) != self.result_types:
            raise self.error("expects one initial value for each result, of the same type")

    def verify_regions(self) -> None:
        self.verify_yield(self.body, ReduceOp.name)
