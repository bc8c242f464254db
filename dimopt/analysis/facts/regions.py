"""Facts across the regions of branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from dimopt.analysis.facts.known import Branch, Known, Solver
from dimopt.analysis.facts.merge import Arrival, Merge, pace
from dimopt.analysis.facts.state import Action, SolverState
from dimopt.ir import Operation, Region, Value

T = TypeVar("T")


class RegionSolver(Solver):
    """The part of the solver that carries out the control flow which a model describes."""

    def __init__(self, unit: Operation) -> None:
        self.state = SolverState(unit)
        self.known = Known(self.state, self)
        self._invariants: dict[Operation, Merge] = {}

    def visit(
        self, region: Region, enter: Action, leave: Callable[[Operation], T | None]
    ) -> list[T]:
        """Analyses a region under what `enter` states, and then forgets that.

        Returns what `leave` makes of each terminator that leaves the region, other than None.
        """
        raise NotImplementedError

    def inside(self, region: Region, enter: Action) -> None:
        self.visit(region, enter, lambda _: None)

    def one_of(self, branches: Iterable[Branch]) -> None:
        results = self.state.op.results
        arrivals: list[Arrival] = []
        for region, enter, is_possible in branches:
            yielded = self.visit(region, enter, partial(self.state.yielded, results))
            arrivals += yielded if is_possible else ()
        if arrivals:
            self.state.receive(results, Merge(arrivals))

    def counted_loop(
        self, inits: Sequence[Value], carried: Sequence[Value], enter: Action, runs: bool
    ) -> None:
        state, op = self.state, self.state.op

        def enter_body(invariant: Merge) -> None:
            state.receive(carried, invariant)
            enter()

        def trip(invariant: Merge) -> list[Arrival]:
            leave = partial(state.yielded, carried)
            return self.visit(op.regions[0], partial(enter_body, invariant), leave)

        invariant, yielded = self._iterate(inits, carried, trip)
        first = [] if runs and yielded else [state.sample(inits, carried)]
        outcome = Merge([*first, *yielded])
        outcome.anchors = invariant.anchors
        state.receive(op.results, outcome)

    def while_loop(self, inits: Sequence[Value], condition: Value, passed: Sequence[Value]) -> None:
        state, known, op = self.state, self.known, self.state.op
        before, after = op.regions
        carried = before.entry.arguments
        exits: list[Arrival] = []

        def enter_body() -> None:
            known.holds(condition)
            known.forwards(passed, after.entry.arguments)

        def after_test(_: Operation) -> list[Arrival]:
            failed = partial(known.holds, condition, False)
            exits[:] = [state.suppose(failed, lambda: state.sample(passed, op.results))]
            return self.visit(after, enter_body, partial(state.yielded, carried))

        def trip(invariant: Merge) -> list[Arrival]:
            return self.visit(before, lambda: state.receive(carried, invariant), after_test)[0]

        self._iterate(inits, carried, trip)
        state.receive(op.results, Merge(exits))

    def _iterate(
        self,
        inits: Sequence[Value],
        carried: Sequence[Value],
        trip: Callable[[Merge], Sequence[Arrival]],
    ) -> tuple[Merge, Sequence[Arrival]]:
        """An invariant of a loop's carried values, and what the last `trip` under it carried on."""
        first = self.state.sample(inits, carried)
        # Going on from the last visit's invariant keeps nested loops from taking exponential time.
        invariant = self._invariants.get(self.state.op)
        if invariant:
            invariant.absorb([first])
        else:
            invariant = self._invariants[self.state.op] = Merge([first])
        rounds = 1
        while invariant.absorb(arrivals := trip(invariant), rounds):
            rounds += pace(len(first))
        return invariant, arrivals
