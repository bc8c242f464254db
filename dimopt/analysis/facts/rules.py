"""Rules that tie the facts of several integers together, and running them until nothing changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from dimopt.analysis.facts.union_find import Node, Rule, State, UnionFind
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import Location

Forward = Callable[..., IntFacts | None]
"""From the sources' facts to the target's."""
Backward = Callable[..., Sequence[IntFacts | None]]
"""From the target's facts and then the sources' to those of the leading sources."""

# Both limits cost only precision, and keep the work linear in the program.
_MAX_SWEEPS = 7
_MAX_BORROWED = 24


class Derivation(Rule):
    __slots__ = ("backward", "forward", "location")

    def __init__(
        self, nodes: Sequence[Node], forward: Forward, backward: Backward | None, location: Location
    ) -> None:
        super().__init__(nodes)
        self.forward = forward
        self.backward = backward
        self.location = location

    def run(self, classes: UnionFind) -> None:
        target, *sources = self.nodes
        states = [source.root().state for source in sources]
        given = [state.facts for state in states]
        derived = self.forward(*given)
        if derived and derived != target.root().state.facts:
            classes.narrow(target, derived, self._origin(derived, states))
        result = target.root().state
        # Only a use can know more than the rule does, and a use shows that it is not poison.
        if self.backward and result.facts != derived:
            for source, facts in zip(sources, self.backward(result.facts, *given), strict=False):
                if facts:
                    classes.narrow(source, facts, self._origin(facts, [result, *states]))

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
    """The first node is an `i1` that has the value `when` exactly if the other two are equal."""

    __slots__ = ("when",)

    def __init__(self, nodes: Sequence[Node], when: IntFacts) -> None:
        super().__init__(nodes)
        self.when = when

    def run(self, classes: UnionFind) -> None:
        outcome, left, right = self.nodes
        if left.root() is right.root():
            classes.narrow(outcome, self.when, None)
        elif outcome.root().state.facts == self.when:
            classes.unite(left, right)


class Segment:
    """The rules of consecutive ops that all run if one does, so that each holds at all of them."""

    def __init__(self, classes: UnionFind) -> None:
        self.classes = classes
        self.rules: list[Rule] = []
        self.mentioned: list[Node] = []
        self.time = -1
        self._borrowed: dict[Rule, int] = {}
        self._seen: set[Rule] = set()

    def add(self, rule: Rule) -> None:
        classes = self.classes
        rule.number = classes.snapshot()
        self.rules.append(rule)
        self._seen.add(rule)
        classes.attach(rule.nodes[0], rule)
        rule.run(classes)
        rule.ran = classes.changes

    def sweep(self, rules: Iterable[Rule]) -> None:
        """Runs those of `rules` that have something new to look at."""
        classes, borrowed = self.classes, self._borrowed
        for rule in rules:
            ran = borrowed.get(rule, rule.ran)
            for node in rule.nodes:
                if node.root().state.changed > ran:
                    rule.run(classes)
                    if rule in borrowed:
                        borrowed[rule] = classes.changes
                    else:
                        rule.ran = classes.changes
                    break

    def settle(self) -> None:
        """Sweeps forwards and backwards until nothing changes."""
        for node in self.mentioned:
            if node.root().state.rules:
                self._borrow_for(node)
        self.mentioned.clear()
        rules = sorted(self._borrowed, key=attrgetter("number")) + self.rules
        for _ in range(_MAX_SWEEPS if rules else 0):
            before = self.classes.changes
            self.sweep(rules)
            if self.classes.changes == before:
                break
            rules.reverse()

    def _borrow_for(self, node: Node) -> None:
        """Takes up the nearest earlier rules behind `node`, as a guard may have news for them."""
        pending = [node]
        allowance = _MAX_BORROWED
        for each in pending:
            for rule in each.root().state.rules:
                if allowance and rule not in self._seen:
                    allowance -= 1
                    self._seen.add(rule)
                    self._borrowed[rule] = rule.ran
                    pending += rule.nodes
