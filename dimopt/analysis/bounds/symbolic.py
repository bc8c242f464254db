"""Bounds on a quantity as affine expressions of other quantities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from itertools import chain, islice

from dimopt.analysis import solver
from dimopt.analysis.bounds.engine import ValueBounds
from dimopt.analysis.bounds.statements import Quantity, Quotient, Subject
from dimopt.ir.affine import AffineExpr, Const, Symbol
from dimopt.ir.affine_map import AffineMap
from dimopt.ir.linear import Constraint, Linear, Variable
from dimopt.ir.operation import Operation

MAX_CANDIDATE_CASES = 16
MAX_QUOTIENT_DEPTH = 32


class Bound(Enum):
    """Each is closed: the quantity may equal it."""

    EXACT = 0
    LOWER = 1
    UPPER = -1

    def claim(self, bounded: Linear, bound: Linear) -> Constraint:
        return bounded.equals(bound) if self is Bound.EXACT else (bounded - bound) * self.value >= 0


def constant_bound(bounds: ValueBounds, op: Operation, expr: Linear, kind: Bound) -> int | None:
    interval = bounds.at(op).interval(expr)
    return interval.number if kind is Bound.EXACT else interval[kind is Bound.UPPER]


class SymbolicBounds:
    """Bounds at `op` on `target`, over the nearest quantities that `accepts` and `op` may use."""

    def __init__(
        self,
        bounds: ValueBounds,
        op: Operation,
        target: Quantity,
        accepts: Callable[[Quantity], bool],
    ) -> None:
        self.bounds = bounds
        self.op = op
        self.target = target
        self.accepts = accepts
        self._search = bounds.search(op, self._is_input)
        self._root = self._search.gather([target])
        self._discovered = {**self._root.subjects}

    def find(self, kind: Bound) -> Linear | None:
        """The exact value if there is one, else the tightest bound, preferring a constant."""
        if exact := self._by_substitution():
            return exact
        this, known = Linear.of(self.target), self.bounds.at(self.op)
        known.add(self.target)
        number = constant_bound(self.bounds, self.op, this, kind)
        best = None if number is None else Linear.of(number)
        for candidate in self._candidates(Bound.UPPER if kind is Bound.EXACT else kind):
            if best and known.proves(kind.claim(best, candidate)):
                continue
            is_tighter = not best or known.proves(kind.claim(candidate, best))
            if is_tighter and known.proves(kind.claim(this, candidate)):
                best = candidate
        return best

    def _is_input(self, subject: Subject) -> bool:
        return (
            isinstance(subject, Quantity)
            and self.accepts(subject)
            and self.bounds.context.dominance.is_available(subject.value, self.op)
        )

    def _by_substitution(self) -> Linear | None:
        """Follows the defining equations back to the inputs."""
        resolved: dict[Variable, Linear] = {}
        depths: dict[Variable, int] = {}
        pending: list[Variable] = [self.target]
        opened: set[Variable] = set()
        while pending:
            variable = pending.pop()
            if variable in resolved or self._is_input(variable):
                continue
            is_quotient = isinstance(variable, Quotient)
            expr = (
                variable.dividend
                if isinstance(variable, Quotient)
                else self.bounds.definition(variable).expr
            )
            if expr is None:
                return None
            missing = [v for v in expr.terms if v not in resolved and not self._is_input(v)]
            if not missing:
                resolved[variable] = expr.substitute(resolved)
                depths[variable] = is_quotient + max([0, *(depths.get(v, 0) for v in expr.terms)])
                if depths[variable] > MAX_QUOTIENT_DEPTH:
                    return None
                if isinstance(variable, Quotient):
                    resolved[variable] = self.bounds.quotient(resolved[variable], variable.divisor)
            elif variable in opened:
                return None
            else:
                opened.add(variable)
                pending += (variable, *missing)
        return Linear.of(self.target).substitute(resolved)

    def _can_express(self, subject: Subject) -> bool:
        if isinstance(subject, Quotient):
            return all(map(self._can_express, subject.dividend.terms))
        return self._is_input(subject)

    def _candidates(self, kind: Bound) -> Iterator[Linear]:
        """Symbolic bounds that hold in at least one case; those that need no guard come first."""
        guarded = self._search.gather(self.bounds.at(self.op).premises(), self._root)
        cases = islice(self._search.open_cases(guarded), MAX_CANDIDATE_CASES)
        seen: set[object] = set()
        for case in chain([self._root], cases):
            self._discovered |= case.subjects
            variables = [each for each in case.subjects if isinstance(each, Variable)]
            keep = {self.target, *filter(self._can_express, variables)}
            for row in solver.project(case.rows, keep) or ():
                factor = row.terms.get(self.target, 0) * kind.value
                if factor > 0 and len(row.terms) > 1 and (row.direction, row.constant) not in seen:
                    seen.add((row.direction, row.constant))
                    rest = row.substitute({self.target: Linear.of(0)})
                    if kind is Bound.UPPER:
                        yield self.bounds.quotient(rest, factor)
                    else:
                        yield self.bounds.quotient(factor - 1 - rest, factor)

    def as_map(self, bound: Linear) -> tuple[AffineMap, list[Quantity]]:
        """The bound as a map with a symbol for each quantity, nearest to the target first."""
        used = dict.fromkeys(_quantities_in(bound))
        ranks = {subject: rank for rank, subject in enumerate(self._discovered)}
        inputs = sorted(used, key=lambda quantity: ranks.get(quantity, len(ranks)))
        return AffineMap(0, len(inputs), [_as_affine(bound, inputs)]), inputs


def _quantities_in(expr: Linear) -> Iterator[Quantity]:
    for variable in expr.terms:
        if isinstance(variable, Quotient):
            yield from _quantities_in(variable.dividend)
        elif isinstance(variable, Quantity):
            yield variable


def _as_affine(expr: Linear, inputs: list[Quantity]) -> AffineExpr:
    divisions: list[AffineExpr] = []
    while quotients := [variable for variable in expr.terms if isinstance(variable, Quotient)]:
        # A dividend may mention other quotients, so the outermost goes first.
        quotient = max(quotients, key=_depth)
        factor, dividend = expr.terms[quotient], _as_affine(quotient.dividend, inputs)
        expr -= Linear({quotient: factor})
        times, rest = divmod(-factor, quotient.divisor)
        remainder = expr - quotient.dividend * times
        if not rest and remainder.terms.keys().isdisjoint(quotient.dividend.terms):
            divisions.append(dividend % quotient.divisor * times)
            expr = remainder
        else:
            divisions.append(dividend // quotient.divisor * factor)
    symbols = [Symbol(n) * expr.terms[each] for n, each in enumerate(inputs) if each in expr.terms]
    return sum([*symbols, *reversed(divisions)], Const(0)) + expr.constant


def _depth(variable: Variable) -> int:
    if isinstance(variable, Quotient):
        return 1 + max(map(_depth, variable.dividend.terms))
    return 0
