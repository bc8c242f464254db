"""Rules that tie the facts of several integers together, and running them until nothing changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from dimopt.analysis.facts.network import Cell, Network, State
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import Location

Forward = Callable[..., IntFacts | None]
"""From the sources' facts to the target's."""
Backward = Callable[..., Sequence[IntFacts | None]]
"""From the target's facts and then the sources' to those of the leading sources."""

# Both limits cost only precision, and keep the work linear in the program.
_MAX_SWEEPS = 7
_MAX_BORROWED = 24


class Rule:
    """Looks at `cells` whenever one of them has changed. It computes the first."""

    __slots__ = ("cells", "number", "ran")

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.number = 0
        self.ran = -1

    def run(self, network: Network) -> None:
        raise NotImplementedError


class Derivation(Rule):
    __slots__ = ("backward", "forward", "location")

    def __init__(
        self, cells: Sequence[Cell], forward: Forward, backward: Backward | None, location: Location
    ) -> None:
        super().__init__(cells)
        self.forward = forward
        self.backward = backward
        self.location = location

    def run(self, network: Network) -> None:
        target, *sources = self.cells
        states = [source.root().state for source in sources]
        given = [state.facts for state in states]
        derived = self.forward(*given)
        if derived and derived != target.root().state.facts:
            network.narrow(target, derived, self._origin(derived, states))
        result = target.root().state
        # Only a use can know more than the rule does, and a use shows that it is not poison.
        if self.backward and result.facts != derived:
            for source, facts in zip(sources, self.backward(result.facts, *given), strict=False):
                if facts:
                    network.narrow(source, facts, self._origin(facts, [result, *states]))

    def _origin(self, facts: IntFacts, inputs: Iterable[State]) -> Location | None:
        """That of an input which already had the divisor, or else the op that made it."""
        divisor = facts.divisor
        if divisor == 1:
            return None
        for state in inputs:
            if divisor and state.origin and state.facts.divisor % divisor == 0:
                return state.origin
        return self.location


class Equality(Rule):
    """The first cell is an `i1` that has the value `when` just if the other two are equal."""

    __slots__ = ("when",)

    def __init__(self, cells: Sequence[Cell], when: IntFacts) -> None:
        super().__init__(cells)
        self.when = when

    def run(self, network: Network) -> None:
        outcome, left, right = self.cells
        if left.root() is right.root():
            network.narrow(outcome, self.when, None)
        elif outcome.root().state.facts == self.when:
            network.unite(left, right)


class Stretch:
    """Ops that all run if one does, so that what any of them needs holds at each of them."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.rules: list[Rule] = []
        self.mentioned: list[Cell] = []
        self.time = -1
        self._borrowed: dict[Rule, int] = {}
        self._seen: set[Rule] = set()

    def add(self, rule: Rule) -> None:
        network = self.network
        rule.number = network.snapshot()
        self.rules.append(rule)
        self._seen.add(rule)
        network.attach(rule.cells[0], rule)
        rule.run(network)
        rule.ran = network.changes

    def sweep(self, rules: Iterable[Rule]) -> None:
        """Runs those of `rules` that have something new to look at."""
        network, borrowed = self.network, self._borrowed
        for rule in rules:
            ran = borrowed.get(rule, rule.ran)
            for cell in rule.cells:
                if cell.root().state.changed > ran:
                    rule.run(network)
                    if rule in borrowed:
                        borrowed[rule] = network.changes
                    else:
                        rule.ran = network.changes
                    break

    def settle(self) -> None:
        """Sweeps forwards and backwards until nothing changes."""
        for cell in self.mentioned:
            if cell.root().state.rules:
                self._borrow_for(cell)
        self.mentioned.clear()
        rules = sorted(self._borrowed, key=attrgetter("number")) + self.rules
        for _ in range(_MAX_SWEEPS if rules else 0):
            before = self.network.changes
            self.sweep(rules)
            if self.network.changes == before:
                break
            rules.reverse()

    def _borrow_for(self, cell: Cell) -> None:
        """Takes up the nearest earlier rules behind `cell`, as a guard may have news for them."""
        pending = [cell]
        allowance = _MAX_BORROWED
        for each in pending:
            for rule in each.root().state.rules:
                if allowance and rule not in self._seen:
                    allowance -= 1
                    self._seen.add(rule)
                    self._borrowed[rule] = rule.ran
                    pending += rule.cells
