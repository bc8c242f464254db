"""Classes of equal integers with their facts, which can be rolled back and read as they once were.

The analysis adds what it learns on the way into a region and takes it back on the way out. Each
cell keeps its past states, so a snapshot is only a number, and one network answers for every op.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from dimopt.analysis.facts.terms import Term, evident
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import Location

if TYPE_CHECKING:
    from dimopt.analysis.facts.rules import Rule

_RULES_KEPT = 4


class State(NamedTuple):
    """Of a cell. All but `parent` is meaningful only at the root of a class."""

    facts: IntFacts
    origin: Location | None
    """Where the divisor came from."""
    changed: int
    """The network's `changes` when the class last grew or its facts did."""
    rules: tuple[Rule, ...]
    """The latest rules that compute a member."""
    oldest: Cell
    size: int
    parent: Cell | None


class Cell:
    __slots__ = ("number", "state", "states", "times")

    def __init__(self, number: int, facts: IntFacts) -> None:
        self.number = number
        self.state = State(facts, None, 0, (), self, 1, None)
        self.states = [self.state]
        self.times = [-1]

    def root(self) -> Cell:
        cell = self
        while parent := cell.state.parent:
            cell = parent
        return cell


class Sample(NamedTuple):
    """A cell as it was in a snapshot."""

    cell: Cell
    time: int

    @property
    def state(self) -> State:
        cell = self.cell
        while True:
            state = cell.states[bisect_right(cell.times, self.time) - 1]
            if state.parent is None:
                return state
            cell = state.parent

    def equals(self, other: Cell) -> bool:
        return self.state is Sample(other, self.time).state


class Network:
    """A contradiction means that the place is never reached, so it is simply not recorded."""

    def __init__(self) -> None:
        self.cells: dict[Term, Cell] = {}
        self.changes = 0
        self._time = 0
        self._trail: list[tuple[Cell, State]] = []

    def cell(self, term: Term) -> Cell:
        cell = self.cells.get(term)
        if cell is None:
            cell = self.cells[term] = Cell(len(self.cells), evident(term))
        return cell

    def narrow(self, cell: Cell, facts: IntFacts | None, origin: Location | None) -> None:
        root = cell.root()
        old = root.state
        met = facts and old.facts.meet(facts)
        if met and met != old.facts:
            self.changes += 1
            origin = old.origin if met.divisor == old.facts.divisor else origin
            self._set(root, State(met, origin, self.changes, *old[3:]))

    def unite(self, first: Cell, second: Cell) -> None:
        root, child = first.root(), second.root()
        if root is child:
            return
        if root.state.size < child.state.size:
            root, child = child, root
        a, b = root.state, child.state
        met = a.facts.meet(b.facts)
        if met is None:
            return
        self.changes += 1
        origin = a.origin
        if b.origin and (not origin or b.facts.divisor > a.facts.divisor):
            origin = b.origin
        rules = (a.rules + b.rules)[-_RULES_KEPT:]
        oldest = a.oldest if a.oldest.number < b.oldest.number else b.oldest
        self._set(root, State(met, origin, self.changes, rules, oldest, a.size + b.size, None))
        self._set(child, State(*b[:6], root))

    def attach(self, cell: Cell, rule: Rule) -> None:
        root = cell.root()
        old = root.state
        self._set(root, State(*old[:3], (*old.rules, rule)[-_RULES_KEPT:], *old[4:]))

    def snapshot(self) -> int:
        """A time at which the present state can be read for good."""
        self._time += 1
        return self._time - 1

    def mark(self) -> int:
        return len(self._trail)

    def roll_back(self, mark: int) -> None:
        while len(self._trail) > mark:
            self._record(*self._trail.pop())

    def _set(self, cell: Cell, state: State) -> None:
        self._trail.append((cell, cell.state))
        self._record(cell, state)

    def _record(self, cell: Cell, state: State) -> None:
        cell.state = state
        if cell.times[-1] == self._time:
            cell.states[-1] = state
        else:
            cell.times.append(self._time)
            cell.states.append(state)
