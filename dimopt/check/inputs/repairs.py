"""Guesses at the change to an input that would meet a violated constraint."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.progression import exactly
from dimopt.check.inputs.constraints import Side, ViolatedConstraint
from dimopt.check.inputs.data import UNBOUNDED
from dimopt.check.inputs.space import MODEST, InputSpace, at_least
from dimopt.check.inputs.variables import FunctionInputs, InputSpec, Numbers
from dimopt.interp import LimitError, Origin, OutOfBounds
from dimopt.ir import IntegralType

_SMALL_RANGES = (range(1, 8), range(2), range(1, 2), range(1))
_MOST_SINGLE_TENSORS = 3


class Repair(NamedTuple):
    spec: InputSpec
    variable: Origin | None = None
    twin: Origin | None = None
    """The variable that it is made equal to."""


class Repairs:
    def __init__(self, inputs: FunctionInputs, space: InputSpace) -> None:
        self._space = space
        widths = {at: each.width for at, each in inputs.data if isinstance(each, IntegralType)}
        # Narrow integers come last, as they are more likely to be quantized data or masks.
        self._widths = dict(sorted(widths.items(), key=lambda item: -item[1]))

    def guesses(self, spec: InputSpec, violated: ViolatedConstraint) -> Iterator[Repair]:
        if isinstance(violated.error, LimitError):
            yield from self._smaller(spec)
            return
        if spec.aliased:
            yield Repair(spec._replace(aliased=None))
        if (grid := spec.grid) and isinstance(violated.error, OutOfBounds):
            for most in range(max(grid.counts) - 1, 0, -1)[-3:]:
                smaller = grid._replace(counts=[min(count, most) for count in grid.counts])
                yield Repair(spec._replace(grid=smaller))
        if violated.is_of_data:
            yield from self._of_data(spec, violated)
        if violated.rows:
            yield from self._into_assumption(spec, violated)
        elif violated.allowed:
            yield from self._of_variables(spec, violated)
        if not violated.is_of_data and not violated.allowed:
            yield from self._of_data(spec, violated)

    def data_guesses(self, spec: InputSpec, violated: ViolatedConstraint) -> Iterator[Repair]:
        """For a constraint that no variable turned out to affect."""
        return iter(()) if violated.is_of_data else self._of_data(spec, violated)

    def target(self, violated: ViolatedConstraint) -> int:
        """A gap that would do: well inside an assumption, and at or near any other bound."""
        allowed = violated.allowed
        assert allowed
        if violated.rows:
            return self._space.plain_size(allowed)
        slack = self._space.rng.choice((0, 0, 1, 3))
        return at_least(allowed, at_least(allowed, violated.gap) + slack * (allowed.high and 1))

    def _move(
        self, spec: InputSpec, variable: Origin, value: int, twin: Origin | None = None
    ) -> Repair:
        moved = self._space.moved(spec.numbers, variable, value)
        moved = self._space.moved(moved, twin, value) if twin else moved
        return Repair(spec._replace(numbers=moved), variable, twin)

    def _into_assumption(self, spec: InputSpec, violated: ViolatedConstraint) -> Iterator[Repair]:
        assert violated.allowed
        for variable in self._suspects(spec.numbers, violated.left):
            for row in self._space.within(variable, [violated.allowed])[:1]:
                yield self._move(spec, variable, self._space.plain_size(row, spec.numbers.values()))

    def _of_variables(self, spec: InputSpec, violated: ViolatedConstraint) -> Iterator[Repair]:
        space, numbers = self._space, spec.numbers
        lefts, rights = (self._suspects(numbers, side) for side in (violated.left, violated.right))
        if violated.allowed == exactly(0):
            for left, right in [(a, b) for a in lefts for b in rights if a != b][:4]:
                for row in space.within(left, space.domains[right])[:1]:
                    for size in sorted((numbers[left], numbers[right])):
                        yield self._move(spec, left, at_least(row, size), right)
        shift = self.target(violated) - violated.gap
        moves = [self._move(spec, each, numbers[each] - shift) for each in rights]
        moves += [self._move(spec, each, numbers[each] + shift) for each in lefts]
        yield from (
            each for each in moves if each.variable and each.spec.numbers[each.variable] > 0
        )
        if isinstance(violated.error, OutOfBounds):  # In a loop, it was only the first step.
            largest = max((abs(n) for n in numbers.values() if abs(n) < MODEST), default=0)
            yield from (self._move(spec, each, 2 * largest + 1) for each in rights)

    def _smaller(self, spec: InputSpec) -> Iterator[Repair]:
        for size in (3, 1):
            small = spec.numbers
            for leader in self._space.groups:
                small = (
                    self._space.moved(small, leader, size) if abs(small[leader]) > size else small
                )
            yield Repair(spec._replace(numbers=small))
        yield Repair(spec._replace(ranges=dict.fromkeys(self._widths, _SMALL_RANGES[0])))

    def _of_data(self, spec: InputSpec, violated: ViolatedConstraint) -> Iterator[Repair]:
        """Keeps one tensor of integers in a range, so that a mask beside it stays free; or all."""
        singles = [[origin] for origin in self._widths][:_MOST_SINGLE_TENSORS]
        for number, wanted in enumerate(_ranges_for(violated)):
            for group in (*(singles if number < 2 else ()), self._widths):
                met = {at: self._meet(at, spec.ranges.get(at), wanted) for at in group}
                yield Repair(spec._replace(ranges={**spec.ranges, **met}, fill=None))

    def _meet(self, origin: Origin, known: range | None, wanted: range) -> range:
        half = max(1 << self._widths[origin] >> 1, 2)
        stop = min(wanted.stop, half) if wanted.stop < UNBOUNDED else wanted.stop
        wanted = range(max(wanted.start, -half), stop)
        return (known and range(max(known.start, wanted.start), min(known.stop, stop))) or wanted

    def _suspects(self, numbers: Numbers, side: Side) -> list[Origin]:
        """The groups that a number may simply be. Sizes are drawn apart so that this tells."""
        if side.origin and side.origin.axis is not None and side.origin not in numbers:
            return []  # It is a static axis, which a variable can equal only by chance.
        if side.origin and numbers.get(side.origin) == side.number:
            return [self._space.leaders[side.origin]]
        leaders = [leader for leader in self._space.groups if numbers[leader] == side.number]
        self._space.rng.shuffle(leaders)
        return leaders[:3]


def _ranges_for(violated: ViolatedConstraint) -> Sequence[range]:
    """The widest first, as if the data were the number at fault."""
    allowed, bound = violated.allowed, violated.right.number
    if allowed is None:
        return [range(1, UNBOUNDED), *_SMALL_RANGES]
    low, high = bound + allowed.low, bound + allowed.high
    if high >= UNBOUNDED:
        return [range(max(low, -UNBOUNDED), UNBOUNDED), range(8), *_SMALL_RANGES]
    stop = max(high + 1, 1)
    return [range(max(low, -stop), stop), range(max(stop // 2, 1)), range(1)]
