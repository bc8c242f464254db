"""What the loops and conditionals of scf have in common with those of affine."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import (
    PATTERNS,
    PURE,
    RECURSIVE_EFFECTS,
    SHAPES,
    TERMINATOR,
    Block,
    CarriedValue,
    LoopLike,
    Operands,
    Operation,
    Region,
    RegionBranch,
    Results,
    Value,
)


class Yield(Operation):
    """Ends a region, handing values to the op that holds it."""

    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (PURE, TERMINATOR)


class RegionFlow(RegionBranch):
    """An op that only runs its regions, and whose results come from them."""

    values = Results()

    traits = (RECURSIVE_EFFECTS,)

    def verify_edge(self, edge: str, passed: Sequence[Value], taken: Sequence[Value]) -> None:
        """Checks that the values that flow along `edge` fit those that receive them."""
        if len(passed) != len(taken):
            raise self.error(
                f"along control flow edge from {edge}: region branch point has "
                f"{len(passed)} operands, but region successor needs {len(taken)} inputs"
            )
        for number, (source, target) in enumerate(zip(passed, taken, strict=True)):
            if source.type is not target.type:
                raise self.error(
                    f"along control flow edge from {edge}: successor operand type #{number} "
                    f"'{source.type}' should match successor input type #{number} '{target.type}'"
                )

    def verify_no_arguments(self) -> None:
        for number, region in enumerate(self.regions):
            if region.blocks and region.entry.arguments:
                raise self.error(f"region #{number} should have no arguments")

    def verify_yield(self, region: Region, terminator: str) -> None:
        """Checks that a region of one block ends by yielding the op's results."""
        last = region.entry.terminator
        if last.name != terminator:
            raise self.error(f"expects regions to end with '{terminator}', found '{last.name}'")
        self.verify_edge(f"Operation {terminator} to parent", last.operands, self.results)


class Conditional(RegionFlow):
    """Runs its first region or its second, which may be left out if there are no results."""

    promises = {PATTERNS, SHAPES}

    def carried_values(self) -> Sequence[CarriedValue]:
        return self.results_yielded_by(self.regions)

    def verify(self) -> None:
        if self.results and not self.regions[1].blocks:
            raise self.error("must have an else block if defining values")
        self.verify_no_arguments()

    def verify_regions(self) -> None:
        for region in self.regions:
            if region.blocks:
                self.verify_yield(region, self.name.replace(".if", ".yield"))


class CountingLoop(RegionFlow, LoopLike):
    """A loop whose body takes a counter and the carried values, and yields the next ones."""

    promises = {PATTERNS, SHAPES}

    @property
    def body_block(self) -> Block:
        return self.regions[0].entry

    @property
    def induction_var(self) -> Value:
        return self.body_block.arguments[0]

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body_block.arguments[:1]

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.body_block.terminator.operands

    def carried_values(self) -> Sequence[CarriedValue]:
        first, end = len(self.operands) - len(self.results), self.body_block.terminator
        return [
            CarriedValue([(self, first + result.index), (end, result.index)], [argument, result])
            for argument, result in zip(self.iter_args, self.results, strict=True)
        ]

    def verify_carried(self, inits: Sequence[Value]) -> None:
        if len(inits) != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")
        if len(self.body_block.arguments) != len(self.results) + 1:
            raise self.error("mismatch in number of basic block args and defined values")
        for init, argument, result in zip(inits, self.iter_args, self.results, strict=True):
            for noun, value in (("operand", init), ("region arg", argument)):
                if value.type is not result.type:
                    raise self.error(
                        f"types mismatch between {result.index}th iter {noun} and defined value"
                    )

    def verify_regions(self) -> None:
        self.verify_yield(self.regions[0], self.name.replace(".for", ".yield"))
