"""The class that an op's model of the facts interface is written against.

A model is `(op, known) -> None`. It states what holds whenever the op is used correctly. The order
of its statements does not matter, and facts flow both ways. If the op may only be poison, the
solver keeps what follows for its results and drops the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from dimopt.analysis.facts.congruences import Residue
from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.rules import Backward, Derivation, Equality, Forward
from dimopt.analysis.facts.state import Action, SolverState
from dimopt.analysis.facts.terms import Term, initial_facts, sizes_of, terms_of
from dimopt.analysis.facts.variables import Survey
from dimopt.analysis.lattice import ALWAYS, NEVER, IntFacts
from dimopt.ir import FunctionLike, Operation, Region, Value

T = TypeVar("T")
ModelT = TypeVar("ModelT", bound=Callable[..., None])

Branch = tuple[Region, Action, bool]
"""A region, what states that it is entered, and whether it can be."""
Relation = Literal["sum", "product", "tile count"]

NEVER_MISUSED: set[Callable[..., None]] = set()


def never_misused(model: ModelT) -> ModelT:
    """Marks a model that, for scalar results, only describes them and asks nothing of the operands.

    The solver can then run it without first asking whether the results are used.
    """
    NEVER_MISUSED.add(model)
    return model


class Solver:
    """What `Known` leaves to the solver that holds it. This base class ignores it all."""

    def later(self, action: Action) -> None: ...
    def branches_on(self, condition: Value) -> None: ...
    def contents(self, variable: Operation, survey: Survey) -> Sequence[Finding] | None: ...
    def inside(self, region: Region, enter: Action) -> None: ...
    def one_of(self, branches: Iterable[Branch]) -> None: ...
    def counted_loop(
        self, inits: Sequence[Value], carried: Sequence[Value], enter: Action, runs: bool
    ) -> None: ...
    def while_loop(
        self, inits: Sequence[Value], condition: Value, passed: Sequence[Value]
    ) -> None: ...


class Known:
    def __init__(self, state: SolverState, solver: Solver) -> None:
        self._state = state
        self._classes = state.classes
        self._solver = solver
        self._analyses: dict[object, Any] = {}
        self.residues: dict[Term, tuple[Term, Residue]] = {}
        """The terms that are congruent to a multiple of another, each with that other term."""

    # Questions.

    def __getitem__(self, term: Term) -> IntFacts:
        """What is known so far. More may follow; a rule made with `derive` would see that."""
        node = self._classes.nodes.get(term)
        return node.root().state.facts if node else initial_facts(term)

    def are_equal(self, a: Term, b: Term) -> bool:
        return self._classes.node(a).root() is self._classes.node(b).root()

    def may_be(self, condition: Value, truth: bool) -> bool:
        return self[condition].contains(truth)

    def once(self, analyse: Callable[[FunctionLike], T], function: FunctionLike) -> T | None:
        """Another analysis of the function, made on the first request; None if it is running."""
        if analyse not in self._analyses:
            self._analyses[analyse] = analyse(function)
        analysis: T = self._analyses[analyse]
        return analysis

    # Statements.

    def bound(self, term: Term, facts: IntFacts | None) -> None:
        """The term has these facts. None, which no value has, states nothing."""
        self._classes.narrow(self._state.node(term), facts, self._state.op.location)

    def holds(self, condition: Value, truth: bool = True) -> None:
        self.bound(condition, ALWAYS if truth else NEVER)

    def equal(self, a: Term, b: Term) -> None:
        """The two have the same value, and the same width."""
        if isinstance(a, int):
            a, b = b, a
        if not isinstance(b, int):
            self._classes.unite(self._state.node(a), self._state.node(b))
        elif not isinstance(a, int):
            self.bound(a, initial_facts(b))

    def has_sizes(self, value: Value, sizes: Sequence[Term]) -> None:
        """`sizes` has an entry for each axis. Nothing follows if the value is not ranked."""
        own = sizes_of(value)
        if len(own) == len(sizes):
            for a, b in zip(own, sizes, strict=True):
                self.equal(a, b)

    def same_shape(self, values: Iterable[Value]) -> None:
        """The ranked values among `values` have the same sizes."""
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
        """`target` is a function of `sources`. An op with `nsw` or `nuw` has no `backward`."""
        state = self._state
        nodes = [state.node(target), *map(state.node, sources)]
        state.segment.add(Derivation(nodes, forward, backward, state.op.location))

    def relate(self, total: Term, relation: Relation, parts: Sequence[Term]) -> None:
        """How a size follows exactly from others. Only symbolic shapes can make use of that."""

    def tests_equality(self, outcome: Value, a: Term, b: Term, when: bool) -> None:
        """The `i1` has the value `when` exactly if `a` equals `b`."""
        nodes = [*map(self._state.node, (outcome, a, b))]
        self._state.segment.add(Equality(nodes, ALWAYS if when else NEVER))

    def loads(self, variable: Operation, survey: Survey) -> None:
        """The op's result is what the variable holds. `survey` finds the stores to it."""
        if contents := self._solver.contents(variable, survey):
            self._state.adopt(terms_of(self._state.op.results), contents)

    # Control flow.

    def later(self, action: Action) -> None:
        """Runs `action` once the op's operands are known as well as they can be.

        If the op may stop, what `action` states holds only after the op. A model that uses this
        must itself say how the op's regions are run.
        """
        self._solver.later(action)

    def branches_on(self, condition: Value) -> None:
        """The op takes its first successor if the `i1` is true, and its second if not."""
        self._solver.branches_on(condition)

    def inside(self, region: Region, enter: Action) -> None:
        """What `enter` states holds in the region, which gives nothing back."""
        self.later(lambda: self._solver.inside(region, enter))

    def one_of(self, branches: Iterable[Branch]) -> None:
        """The op gives what one of the branches yields. Call it through `later`."""
        self._solver.one_of(branches)

    def counted_loop(
        self, inits: Sequence[Value], carried: Sequence[Value], enter: Action, runs: bool
    ) -> None:
        """The op repeats its region, at least once if it `runs`. Call it through `later`."""
        self._solver.counted_loop(inits, carried, enter, runs)

    def while_loop(self, inits: Sequence[Value], condition: Value, passed: Sequence[Value]) -> None:
        """The op runs its two regions in turn. Call it through `later`.

        The first hands `passed` to the second while `condition` holds, and then to the results.
        """
        self._solver.while_loop(inits, condition, passed)
