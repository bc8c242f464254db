"""What an op's model of the facts interface states its knowledge to.

A model is `(op, known) -> None`. It states what holds in every run that reaches the op and has no
undefined behaviour. The order of its statements does not matter, and facts flow both ways.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar

from dimopt.analysis.facts.merge import Arrival, Finding, Merge
from dimopt.analysis.facts.network import Cell, Network, Sample
from dimopt.analysis.facts.rules import Backward, Derivation, Equality, Forward, Stretch
from dimopt.analysis.facts.terms import Term, evident, sizes_of, terms_of
from dimopt.analysis.lattice import ALWAYS, NEVER, IntFacts
from dimopt.ir import PURE, Operation, Region, Value

if TYPE_CHECKING:
    from dimopt.analysis.facts.program import Program
    from dimopt.analysis.facts.residues import Residue

T = TypeVar("T")
ModelT = TypeVar("ModelT", bound=Callable[..., None])
Action = Callable[[], object]
Relation = Literal["sum", "product", "tile count"]

STOPPING_MODELS: set[Callable[..., None]] = set()


def may_stop(model: ModelT) -> ModelT:
    """Marks the model of an op that a correct run need not get past: an assertion, a `while`.

    Nothing that follows such an op says anything of the values before it.
    """
    STOPPING_MODELS.add(model)
    return model


class Known:
    def __init__(self, program: Program, op: Operation) -> None:
        self.program = program
        self.op = op
        """The op whose model is running."""
        self.network = Network()
        self.stretch = Stretch(self.network)
        self.residues: dict[Term, tuple[Term, Residue]] = {}
        """Each with its base."""
        self.conditions: dict[Operation, Value] = {}
        """Of the branches that take their first successor just if an `i1` is true."""
        self._invariants: dict[Operation, Merge] = {}

    def cell(self, term: Term) -> Cell:
        cell = self.network.cell(term)
        self.stretch.mentioned.append(cell)
        return cell

    def __getitem__(self, term: Term) -> IntFacts:
        """What is known so far. More may follow; a rule made with `derive` would see that."""
        cell = self.network.cells.get(term)
        return cell.root().state.facts if cell else evident(term)

    def are_equal(self, a: Term, b: Term) -> bool:
        return self.network.cell(a).root() is self.network.cell(b).root()

    def may_be(self, condition: Value, truth: bool) -> bool:
        return self[condition].contains(truth)

    # Statements.

    def bound(self, term: Term, facts: IntFacts | None) -> None:
        self.network.narrow(self.cell(term), facts, self.op.location)

    def equal(self, a: Term, b: Term) -> None:
        """The two have the same value, and the same width."""
        if isinstance(a, int):
            a, b = b, a
        if not isinstance(b, int):
            self.network.unite(self.cell(a), self.cell(b))
        elif not isinstance(a, int):
            self.bound(a, evident(b))

    def has_sizes(self, value: Value, sizes: Sequence[Term]) -> None:
        """`sizes` has an entry for each axis. Nothing follows if the value is not ranked."""
        own = sizes_of(value)
        if len(own) == len(sizes):
            for a, b in zip(own, sizes, strict=True):
                self.equal(a, b)

    def same_shape(self, values: Iterable[Value]) -> None:
        """Those of `values` that are ranked have the same sizes."""
        first: list[Term] = []
        for value in values:
            if first:
                self.has_sizes(value, first)
            else:
                first = sizes_of(value)

    def forwards(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        """Each target is its source under another name."""
        for a, b in zip(terms_of(sources, like=targets), terms_of(targets), strict=True):
            self.equal(a, b)

    def derive(
        self,
        target: Term,
        sources: Iterable[Term],
        forward: Forward,
        backward: Backward | None = None,
    ) -> None:
        """`target` is a function of `sources`. An op that can give poison has no `backward`."""
        cells = [self.cell(target), *map(self.cell, sources)]
        self.stretch.add(Derivation(cells, forward, backward, self.op.location))

    def relate(self, total: Term, relation: Relation, parts: Sequence[Term]) -> None:
        """How a size follows exactly from others. Only symbolic shapes can make use of that."""

    def tests_equality(self, outcome: Value, a: Term, b: Term, when: bool) -> None:
        """The `i1` is `when` just if `a` equals `b`."""
        cells = [self.cell(outcome), self.cell(a), self.cell(b)]
        self.stretch.add(Equality(cells, ALWAYS if when else NEVER))

    def holds(self, condition: Value, truth: bool = True) -> None:
        self.bound(condition, ALWAYS if truth else NEVER)

    # Control flow.

    def later(self, action: Action) -> None:
        """Runs `action` once the op's operands are known as well as they can be.

        If the op may stop, what `action` states holds only after the op. A model that uses this
        answers for visiting the op's regions.
        """
        raise NotImplementedError

    def visit(
        self, region: Region, enter: Action, leave: Callable[[Operation], T | None]
    ) -> list[T]:
        """Analyses a region under what `enter` states, and then forgets that.

        Gives what `leave` makes of each terminator that leaves the region, other than None.
        """
        raise NotImplementedError

    def suppose(self, enter: Action, then: Callable[[], T]) -> T:
        """What `then` gives under what `enter` states, which is forgotten afterwards."""
        outer, mark = self.stretch, self.network.mark()
        self.stretch = Stretch(self.network)
        enter()
        self.stretch.settle()
        outcome = then()
        self.stretch = outer
        self.network.roll_back(mark)
        return outcome

    def sample(self, sources: Sequence[Value], targets: Sequence[Value]) -> Arrival:
        """What `sources` would bring to `targets` from here."""
        cells = [self.network.cell(term) for term in terms_of(sources, like=targets)]
        time = self.network.snapshot()
        return [Sample(cell, time) for cell in cells]

    def yielded(self, targets: Sequence[Value], terminator: Operation) -> Arrival:
        """What a terminator brings to `targets`, which is anything if it is no known yield."""
        is_yield = PURE in terminator.traits and len(terminator.operands) == len(targets)
        if is_yield:
            return self.sample(terminator.operands, targets)
        return [
            Sample(Cell(len(self.network.cells), evident(term)), 0) for term in terms_of(targets)
        ]

    def adopt(self, terms: Sequence[Term], findings: Sequence[Finding]) -> None:
        for term, (facts, origin) in zip(terms, findings, strict=True):
            self.network.narrow(self.cell(term), facts, origin or self.op.location)

    def receive(self, targets: Sequence[Value], merge: Merge) -> None:
        terms = terms_of(targets)
        self.adopt(terms, merge.findings)
        for term, anchors in zip(terms, merge.anchors, strict=True):
            for anchor in anchors:
                self.network.unite(self.cell(term), anchor)

    def inside(self, region: Region, enter: Action) -> None:
        """What `enter` states holds in the region, which gives nothing back."""
        self.later(lambda: self.visit(region, enter, lambda _: None))

    def one_of(self, branches: Iterable[tuple[Region, Action, bool]]) -> None:
        """The op yields from one of the `(region, enter, is_possible)`. Call it through `later`."""
        results = self.op.results
        arrivals: list[Arrival] = []
        for region, enter, is_possible in branches:
            yielded = self.visit(region, enter, partial(self.yielded, results))
            arrivals += yielded if is_possible else ()
        if arrivals:
            self.receive(results, Merge(arrivals))

    def iterate(
        self,
        inits: Sequence[Value],
        carried: Sequence[Value],
        trip: Callable[[Merge], Sequence[Arrival]],
    ) -> tuple[Merge, Sequence[Arrival]]:
        """An invariant of a loop's carried values, and what the last `trip` under it carried on."""
        first = self.sample(inits, carried)
        # Going on from the last visit's invariant keeps nested loops from taking exponential time.
        invariant = self._invariants.get(self.op)
        if invariant:
            invariant.absorb([first])
        else:
            invariant = self._invariants[self.op] = Merge([first])
        rounds = 1
        while invariant.absorb(arrivals := trip(invariant), rounds):
            rounds += 1
        return invariant, arrivals

    def counted_loop(
        self, inits: Sequence[Value], carried: Sequence[Value], enter: Action, runs: bool
    ) -> None:
        """The op repeats its region, at least once if it `runs`. Call it through `later`."""
        op = self.op

        def enter_body(invariant: Merge) -> None:
            self.receive(carried, invariant)
            enter()

        def trip(invariant: Merge) -> list[Arrival]:
            return self.visit(
                op.regions[0], partial(enter_body, invariant), partial(self.yielded, carried)
            )

        invariant, yielded = self.iterate(inits, carried, trip)
        first = [] if runs and yielded else [self.sample(inits, carried)]
        outcome = Merge([*first, *yielded])
        outcome.anchors = invariant.anchors
        self.receive(op.results, outcome)
