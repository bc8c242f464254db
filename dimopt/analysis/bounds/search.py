"""One question: gathers the definitions that it depends on, and splits it into cases."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from dimopt.analysis import solver
from dimopt.analysis.bounds.statements import Either, Product, Statement, Subject
from dimopt.ir.linear import Constraint, Interval, Linear

MAX_RELATED_PRODUCTS = 4


class Effort(NamedTuple):
    """Caps on one question. Reaching one loses precision, never soundness."""

    definitions: int
    cases: int


class Case(NamedTuple):
    rows: list[Constraint]
    undecided: list[Either]
    subjects: dict[Subject, None]
    """In the order of discovery."""


class Search:
    def __init__(
        self,
        describe: Callable[[Subject], Iterable[Statement]],
        relate: Callable[[Product, Product], Iterable[Statement]],
        effort: Effort,
    ) -> None:
        self._describe = describe
        self._relate = relate
        self._reach = effort.definitions
        self._cases_left = effort.cases

    def gather(self, statements: Iterable[Statement], base: Case | None = None) -> Case:
        """`base` with the statements and, nearest first, the definitions of what they mention."""
        rows, undecided, subjects = base or ([], [], {})
        case = Case([*rows], [*undecided], {**subjects})
        pending = deque(statements)
        while pending:
            statement = pending.popleft()
            if isinstance(statement, Constraint):
                case.rows.append(statement)
                pending += statement.expr.terms
            elif isinstance(statement, Either):
                case.undecided.append(statement)
            elif statement not in case.subjects and len(case.subjects) < self._reach:
                if isinstance(statement, Product):
                    others = [each for each in case.subjects if isinstance(each, Product)]
                    for other in others[:MAX_RELATED_PRODUCTS]:
                        pending += self._relate(statement, other)
                case.subjects[statement] = None
                pending += self._describe(statement)
        return case

    def _can_split(self, case: Case) -> bool:
        return bool(case.undecided) and len(case.undecided[0].cases) <= self._cases_left

    def _split(self, case: Case) -> Iterator[Case]:
        first, *others = case.undecided
        self._cases_left -= len(first.cases)
        for statements in first.cases:
            yield self.gather(statements, case._replace(undecided=others))

    def _explore(self, root: Case, is_settled: Callable[[Case], bool]) -> Iterator[Case]:
        """The cases that are not settled and cannot be split further, depth first."""
        path: list[Iterator[Case]] = [iter([root])]
        while path:
            case = next(path[-1], None)
            if case is None:
                path.pop()
            elif is_settled(case):
                continue
            elif self._can_split(case):
                path.append(self._split(case))
            else:
                yield case

    def open_cases(self, root: Case) -> Iterator[Case]:
        """Cases that may have solutions, and that together have all of them."""
        return self._explore(root, lambda case: solver.is_infeasible(case.rows))

    def is_impossible(self, statements: Sequence[Statement]) -> bool:
        return next(self.open_cases(self.gather(statements)), None) is None

    def always_mentions(self, statements: Sequence[Statement], wanted: Set[Subject]) -> bool:
        """Whether one of the subjects comes up in each case that is possible."""

        def is_settled(case: Case) -> bool:
            return not wanted.isdisjoint(case.subjects) or solver.is_infeasible(case.rows)

        return next(self._explore(self.gather(statements), is_settled), None) is None

    def interval(self, statements: Sequence[Statement], expr: Linear) -> Interval:
        hull: Interval | None = None
        latest = Interval()

        def adds_nothing(case: Case) -> bool:
            nonlocal hull, latest
            found = solver.extent(case.rows, expr)
            if found is None:
                return True
            latest = hull.hull(found) if hull else found
            if found.number is not None:
                hull = latest
            return hull == latest

        for _ in self._explore(self.gather([*expr.terms, *statements]), adds_nothing):
            hull = latest
        return hull or Interval()
