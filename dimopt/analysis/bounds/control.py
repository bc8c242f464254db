"""Loops and branches, for the models of any dialect."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dimopt.analysis.bounds.constraints import Constraints
from dimopt.analysis.bounds.statements import Entered, Statement
from dimopt.ir.blocks import Block, Region
from dimopt.ir.linear import Interval, Linear, Variable
from dimopt.ir.values import Value


def merge(known: Constraints, regions: Iterable[Region]) -> None:
    """The result is what one of the single-block regions yields."""
    position = known.quantity.value.index

    def arm(block: Block) -> list[Statement]:
        return [known.this.equals(known.like(block.terminator.operands[position])), Entered(block)]

    known.either(*(arm(region.entry) for region in regions))


class CountedLoop:
    """A counter that goes from `lower` to below `upper` by a positive step."""

    def __init__(self, known: Constraints, lower: Linear, upper: Linear, step: Linear) -> None:
        self.known = known
        self.lower = lower
        self.upper = upper
        self.step = step

    def count(self, counter: Value) -> Linear:
        """States where the counter is, and gives the number of iterations before this one."""
        known = self.known
        distance = known[counter] - self.lower
        known.add(distance >= 0, known[counter] < self.upper)
        if (step := known.interval(self.step).number) and step > 0:
            earlier = known.bounds.quotient(distance, step)
            known.add(distance.equals(earlier * step))
            return earlier
        earlier = Linear.of(Variable())
        known.add(earlier >= 0, earlier <= distance)
        known.add(distance.equals(known.bounds.product(earlier, self.step)))
        return earlier

    def trips(self) -> Linear:
        known, trips = self.known, Linear.of(Variable())
        span = self.upper - self.lower
        known.add(trips >= 0)
        whole = known.ceildiv(span, self.step)
        known.either([span <= 0, trips.equals(0)], [span > 0, trips.equals(whole)])
        return trips

    def carry(self, body: Block, inits: Sequence[Value]) -> None:
        """Describes the counter, a carried argument or a result of a loop with this body."""
        known, (counter, *arguments) = self.known, body.arguments
        value = known.quantity.value
        if value is counter:
            self.count(counter)
            return
        position = value.index if value.op else value.index - 1
        start = known.like(inits[position])
        change = change_per_iteration(known, body, position, arguments[position], start)
        if change.number == 0:
            known.define(start)
        elif change != Interval():
            iterations = self.trips() if value.op else self.count(counter)
            if change.low is not None:
                known.add(known.this >= start + iterations * change.low)
            if change.high is not None:
                known.add(known.this <= start + iterations * change.high)


def change_per_iteration(
    known: Constraints, body: Block, position: int, argument: Value, start: Linear
) -> Interval:
    """Bounds on what the body yields at `position`, less the argument that this becomes."""
    at_end = known.bounds.at(body.terminator)
    before, after = known.like(argument), known.like(body.terminator.operands[position])

    def passes_on(*sources: Linear) -> bool:
        """A loop may overwrite poison, and must not then vouch for how that was computed."""
        return known.bounds.exact_index or at_end.follows_from(after, *sources)

    change = at_end.interval(after - before)
    if change != Interval() and not passes_on(before):
        change = Interval()
    if change.number is None and passes_on(before, start):
        # By induction: if it is still `start` going in, it is so coming out.
        at_end.add(before.equals(start))
        if at_end.proves(after.equals(start)):
            return Interval(0, 0)
    return change
