"""A union-find of equal integers and their facts, which can be rolled back and read as it once was.

The analysis adds what it learns on the way into a region and takes it back on the way out. Each
node keeps its past states, so a snapshot is only a number, and one union-find answers for every op.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from dimopt.analysis.facts.terms import Term, initial_facts
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import Location, Value

_RULES_KEPT = 4


class Rule:
    """Looks at `nodes` whenever one of them has changed. It computes the first."""

    __slots__ = ("nodes", "number", "ran")

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.number = 0
        self.ran = -1

    def run(self, classes: UnionFind) -> None:
        raise NotImplementedError


class State(NamedTuple):
    """The state of a node. Only `parent` has a meaning for a node that is not a root."""

    facts: IntFacts
    origin: Location | None
    """Where the divisor came from."""
    changed: int
    """The union-find's `changes` when the class last grew or its facts did."""
    rules: tuple[Rule, ...]
    """The latest rules that compute a member."""
    oldest: Node
    size: int
    parent: Node | None


class Node:
    __slots__ = ("number", "state", "states", "times", "value")

    def __init__(self, number: int, value: Value | None, facts: IntFacts) -> None:
        self.number = number
        self.value = value
        """The integer that it stands for, or the value whose axis it stands for."""
        self.state = State(facts, None, 0, (), self, 1, None)
        self.states = [self.state]
        self.times = [-1]

    def root(self) -> Node:
        node = self
        while parent := node.state.parent:
            node = parent
        return node


class Sample(NamedTuple):
    """A node as it was in a snapshot."""

    node: Node
    time: int

    @property
    def state(self) -> State:
        node = self.node
        while True:
            state = node.states[bisect_right(node.times, self.time) - 1]
            if state.parent is None:
                return state
            node = state.parent

    def equals(self, other: Node) -> bool:
        return self.state is Sample(other, self.time).state


class UnionFind:
    """A contradiction means that the place is never reached, so it is simply not recorded."""

    def __init__(self) -> None:
        self.nodes: dict[Term, Node] = {}
        self.changes = 0
        self._time = 0
        self._trail: list[tuple[Node, State]] = []

    def node(self, term: Term) -> Node:
        node = self.nodes.get(term)
        if node is None:
            value = term[0] if isinstance(term, tuple) else None if isinstance(term, int) else term
            node = self.nodes[term] = Node(len(self.nodes), value, initial_facts(term))
        return node

    def narrow(self, node: Node, facts: IntFacts | None, origin: Location | None) -> None:
        root = node.root()
        old = root.state
        met = facts and old.facts.meet(facts)
        if met and met != old.facts:
            self.changes += 1
            if origin is not old.origin and met.divisor == old.facts.divisor:
                origin = old.origin
            self._set(root, State(met, origin, self.changes, *old[3:]))

    def unite(self, first: Node, second: Node) -> None:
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

    def attach(self, node: Node, rule: Rule) -> None:
        root = node.root()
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

    def _set(self, node: Node, state: State) -> None:
        self._trail.append((node, node.state))
        self._record(node, state)

    def _record(self, node: Node, state: State) -> None:
        node.state = state
        if node.times[-1] == self._time:
            node.states[-1] = state
        else:
            node.times.append(self._time)
            node.states.append(state)
