"""What the solver knows at the point that it has reached in a function."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from dimopt.analysis.facts.merge import Arrival, Finding, Merge
from dimopt.analysis.facts.rules import Derivation, Segment
from dimopt.analysis.facts.terms import Term, initial_facts, terms_of
from dimopt.analysis.facts.union_find import Node, Sample, UnionFind
from dimopt.ir import PURE, Operation, Value

T = TypeVar("T")
Action = Callable[[], object]

# A result that may be poison stays tied to so many of the operands that it equals.
_MAX_EQUALS = 4


def nothing() -> None:
    """The action that states nothing."""


class SolverState:
    def __init__(self, op: Operation) -> None:
        self.op = op
        """The op whose model is running."""
        self.classes = UnionFind()
        self.segment = Segment(self.classes)

    def node(self, term: Term) -> Node:
        """The node of a term that the present segment says something about."""
        node = self.classes.node(term)
        self.segment.mentioned.append(node)
        return node

    def suppose(self, enter: Action, then: Callable[[], T]) -> T:
        """What `then` gives under what `enter` states, which is forgotten afterwards."""
        outer, mark = self.segment, self.classes.mark()
        self.segment = Segment(self.classes)
        enter()
        self.segment.settle()
        outcome = then()
        self.segment = outer
        self.classes.roll_back(mark)
        return outcome

    def keep_only_results(self, op: Operation, run_model: Action) -> None:
        """Runs the model of an op that may be poison, and learns nothing of its operands."""
        mentioned: dict[Node, None] = {}

        def enter() -> None:
            run_model()
            mentioned.update(dict.fromkeys(self.segment.mentioned))
            self.segment.mentioned.clear()  # Earlier rules could only tell of the operands.

        def findings() -> list[tuple[Node, Finding, Sequence[Node]]]:
            own = {node: node.root() for node in mentioned if node.value and node.value.op is op}
            others: defaultdict[Node, list[Node]] = defaultdict(list)
            for node in mentioned | {root.state.oldest: None for root in own.values()}:
                if node not in own:
                    others[node.root()].append(node)
            return [
                (node, Finding(root.state.facts, root.state.origin), others[root][:_MAX_EQUALS])
                for node, root in own.items()
            ]

        for node, (facts, origin), equals in self.suppose(enter, findings):
            # It may join the class of an operand only if that tells the class nothing new.
            if twin := next((each for each in equals if each.root().state.facts == facts), None):
                self.classes.unite(node, twin)
            self.classes.narrow(node, facts, origin or op.location)
            for other in equals:
                if other.root() is not node.root():
                    self.segment.add(Derivation([node, other], lambda x: x, None, op.location))

    # Values that control flow carries.

    def sample(self, sources: Sequence[Value], targets: Sequence[Value]) -> Arrival:
        """What `sources` would bring to `targets` from here."""
        nodes = [self.classes.node(term) for term in terms_of(sources, like=targets)]
        time = self.classes.snapshot()
        return [Sample(node, time) for node in nodes]

    def yielded(self, targets: Sequence[Value], terminator: Operation) -> Arrival:
        """What a terminator brings to `targets`, which is anything if it is not a plain yield."""
        if PURE in terminator.traits and len(terminator.operands) == len(targets):
            return self.sample(terminator.operands, targets)
        number = len(self.classes.nodes)
        return [Sample(Node(number, None, initial_facts(term)), 0) for term in terms_of(targets)]

    def adopt(self, terms: Sequence[Term], findings: Sequence[Finding]) -> None:
        for term, (facts, origin) in zip(terms, findings, strict=True):
            self.classes.narrow(self.node(term), facts, origin or self.op.location)

    def receive(self, targets: Sequence[Value], merge: Merge) -> None:
        terms = terms_of(targets)
        self.adopt(terms, merge.findings)
        for term, anchors in zip(terms, merge.anchors, strict=True):
            for anchor in anchors:
                self.classes.unite(self.node(term), anchor)
