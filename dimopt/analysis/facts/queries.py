"""The questions that passes ask of the facts analysis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.modules import ModuleSolver, unit_of
from dimopt.analysis.facts.terms import Term, initial_facts, size_of
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import Location, Operation, Value


class Facts:
    """What holds in every run that has no undefined behaviour.

    A function is analysed when it is first asked about, so ask before changing it. Callers and
    variables are looked at only if `root` holds their whole module.
    """

    def __init__(self, root: Operation) -> None:
        self._module = ModuleSolver(root)

    @classmethod
    def around(cls, ops: Sequence[Operation]) -> Self:
        """The facts of the whole file that holds `ops`, which must not be empty."""
        return cls([ops[0], *ops[0].ancestors()][-1])

    def __getitem__(self, value: Value) -> IntFacts:
        """What holds of an integer wherever it is defined."""
        return self._where_defined(value, value).facts

    def axis(self, value: Value, axis: int) -> IntFacts:
        """What holds of the size of an axis wherever the value is defined."""
        return self._where_defined(value, size_of(value, axis)).facts

    def at(self, op: Operation, value: Value, axis: int | None = None) -> IntFacts:
        """What holds when `op` runs, given its guards and the ops that are sure to run with it."""
        return self._find(op, value, axis).facts

    def origin(self, op: Operation, value: Value, axis: int | None = None) -> Location | None:
        """The assumption or the arithmetic that the divisor known at `op` came from."""
        facts, origin = self._find(op, value, axis)
        if facts.divisor == 1:
            return None
        return origin or (value.location if facts.constant is not None else None)

    def are_equal(self, op: Operation, a: Term, b: Term) -> bool:
        """Whether two integers or `(value, axis)` sizes are known to be equal when `op` runs."""
        solver = self._module.solver(unit_of(op))
        first, second = (
            solver.sample_at(op, size_of(*term) if isinstance(term, tuple) else term)
            for term in (a, b)
        )
        if first is None or second is None:
            return a == b
        facts = first.state.facts
        is_one_constant = facts.constant is not None and facts == second.state.facts
        return is_one_constant or first.equals(second.node)

    def _find(self, op: Operation, value: Value, axis: int | None) -> Finding:
        term = value if axis is None else size_of(value, axis)
        solver = self._module.solver(unit_of(op))
        if value.op is op or not solver.has_seen(op):
            return self._where_defined(value, term)
        return solver.finding_at(op, term)

    def _where_defined(self, value: Value, term: Term) -> Finding:
        op = value.op
        if isinstance(term, int) or (op is not None and op.parent is None):
            return Finding(initial_facts(term))
        following = op.next if op else value.block.first
        anchor = following or op
        if anchor is None:
            return Finding(initial_facts(term))
        solver = self._module.solver(unit_of(anchor))
        return solver.finding_at(anchor if solver.has_seen(anchor) else op or anchor, term)
