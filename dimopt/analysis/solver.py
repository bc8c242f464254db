"""Decides systems of linear constraints over the integers.

Equalities are substituted away, and then variables go one at a time by Fourier-Motzkin elimination,
each new row being tightened by its gcd. Every step keeps all the integer solutions and at worst
admits more, and so does dropping rows at a cap. So "no solution" and each bound are always right,
though a system that has no solution may go unrecognised.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress

from dimopt.ir.linear import Constraint, Interval, Linear, Variable

MAX_NEW_ROWS = 120
"""Eliminating one variable keeps at most this many new rows, the shortest first."""
MAX_WORK = 60_000
"""The number of rows that one elimination may handle in all."""
MAX_STRIP_WIDTH = 8
MAX_STRIP_DEPTH = 2

Rows = dict[frozenset[tuple[Variable, int]], Linear]
"""Expressions that are at least 0: the tightest one in each direction."""


class _ContradictionError(Exception):
    """The system has no integer solution."""


def is_infeasible(system: Sequence[Constraint], depth: int = MAX_STRIP_DEPTH) -> bool:
    """True only if no integers satisfy the system."""
    try:
        rows = _tighten(_without_equalities(system, ())[0])
        _, is_exact = _eliminate(rows, ())
    except _ContradictionError:
        return True
    if is_exact or not depth:
        return False
    # Only fractions may be left. Try each value of the expression that has the fewest.
    strips = [strip for strip in _strips(rows) if strip[1] < MAX_STRIP_WIDTH]
    if not strips:
        return False
    expr, width = min(strips, key=lambda strip: strip[1])
    rest = [row >= 0 for row in rows.values()]
    return all(is_infeasible([expr.equals(n), *rest], depth - 1) for n in range(width + 1))


def extent(system: Sequence[Constraint], expr: Linear) -> Interval | None:
    """Bounds on `expr` over all solutions, or None if there are found to be none."""
    with suppress(_ContradictionError):
        inequalities, solved = _without_equalities(system, ())
        expr = expr.substitute(solved)
        # Measuring in strides of the gcd makes the bounds values that it can take.
        stride, count = expr.content or 1, Variable()
        link = Linear(expr.terms).divided(stride) - Linear.of(count)
        rows, _ = _eliminate(_tighten([*inequalities, link, -link]), (count,))
        low, high = (rows.get(frozenset({(count, sign)})) for sign in (1, -1))
        return Interval(
            expr.constant - stride * low.constant if low else None,
            expr.constant + stride * high.constant if high else None,
        )
    return None


def project(system: Sequence[Constraint], keep: Container[Variable]) -> list[Linear] | None:
    """Expressions over `keep` that are at least 0 in every solution; None if there is none."""
    with suppress(_ContradictionError):
        rows, _ = _eliminate(_tighten(_without_equalities(system, keep)[0]), keep)
        return list(rows.values())
    return None


def _without_equalities(
    system: Sequence[Constraint], keep: Container[Variable]
) -> tuple[list[Linear], dict[Variable, Linear]]:
    """The same system as inequalities, and the expression for each variable that is gone."""
    inequalities = [row.expr for row in system if not row.is_equality]
    solved: dict[Variable, Linear] = {}
    for row in system:
        if row.is_equality and (rest := _solve(row.expr, solved, keep)):
            inequalities += (rest, -rest)
    final: dict[Variable, Linear] = {}
    for variable in reversed(solved):
        final[variable] = solved[variable].substitute(final)
    return [row.substitute(final) for row in inequalities], final


def _solve(
    zero: Linear, solved: dict[Variable, Linear], keep: Container[Variable]
) -> Linear | None:
    """Adds what `zero == 0` determines to `solved`, and gives back what cannot be put so."""
    while True:
        while (reduced := zero.substitute(solved)) is not zero:
            zero = reduced
        content = zero.content
        if zero.constant % content if content else zero.constant:
            raise _ContradictionError
        if not content:
            return None
        if content > 1:
            zero = zero.divided(content)
        free = {each: factor for each, factor in zero.terms.items() if each not in keep}
        if not _can_solve(free.values()):
            return zero
        pivot = min(free, key=lambda each: abs(free[each]))
        factor = free.pop(pivot)
        if abs(factor) == 1:
            solved[pivot] = Linear.of(pivot).plus(zero, -factor)
            return None
        # A step of Euclid's algorithm, as a change of variable: the other factors become smaller.
        shift = Linear({each: other // factor for each, other in free.items()})
        solved[pivot] = Linear.of(Variable()) - shift


def _can_solve(free_factors: Iterable[int]) -> bool:
    return [abs(factor) == 1 for factor in free_factors] not in ([], [False])


def _tighten(inequalities: Iterable[Linear], rows: Rows | None = None) -> Rows:
    """`rows`, with the inequalities added."""
    rows = rows or {}
    for row in inequalities:
        content = row.content
        if not content:
            if row.constant < 0:
                raise _ContradictionError
            continue
        tight = row.divided(content) if content > 1 else row
        key = tight.direction
        if key not in rows or tight.constant < rows[key].constant:
            rows[key] = tight
    return rows


def _strips(rows: Rows) -> list[tuple[Linear, int]]:
    """Each `(expr, width)` for which two opposite rows say `0 <= expr <= width`."""
    strips = []
    for row in rows.values():
        if opposite := rows.get(row.opposite_direction):
            if row.constant + opposite.constant < 0:
                raise _ContradictionError
            strips.append((row, row.constant + opposite.constant))
    return strips


def _eliminate(rows: Rows, keep: Container[Variable]) -> tuple[Rows, bool]:
    """The rows' consequences for `keep`, and whether no step can have added a solution."""
    is_exact, work = True, 0
    while (work := work + len(rows)) < MAX_WORK:
        pinned = [
            expr.equals(0)
            for expr, width in _strips(rows)
            if not width and _can_solve(f for each, f in expr.terms.items() if each not in keep)
        ]
        if pinned:
            system = [*pinned, *(row >= 0 for row in rows.values())]
            rows = _tighten(_without_equalities(system, keep)[0])
            continue
        rows = _without_loose_rows(rows)
        sides: dict[Variable, tuple[list[Linear], list[Linear]]] = defaultdict(lambda: ([], []))
        for row in rows.values():
            for variable, factor in row.terms.items():
                sides[variable][factor < 0].append(row)
        costs = {each: _cost(each, *pair) for each, pair in sides.items() if each not in keep}
        if not costs:
            return rows, is_exact
        # All the cheap variables go at once, provided that they share no row.
        limit = max(min(costs.values()), (False, 0))
        used: set[Linear] = set()
        combined: list[Linear] = []
        for variable in sorted(costs, key=costs.__getitem__):
            lower, upper = sides[variable]
            if costs[variable] > limit:
                break
            if not (lower and upper) or used.isdisjoint(lower + upper):
                used.update(lower, upper)
                combined += _combine(variable, lower, upper)
                is_exact &= not costs[variable][0] and len(lower) * len(upper) <= MAX_NEW_ROWS
        rows = _tighten(combined, {key: row for key, row in rows.items() if row not in used})
    return {key: row for key, row in rows.items() if all(v in keep for v in row.terms)}, False


def _cost(variable: Variable, lower: list[Linear], upper: list[Linear]) -> tuple[bool, int]:
    """Whether eliminating it may admit fractions, and by how many rows the system would grow."""
    is_lossy = any(row.terms[variable] > 1 for row in lower) and any(
        row.terms[variable] < -1 for row in upper
    )
    return is_lossy, len(lower) * len(upper) - len(lower) - len(upper)


def _combine(variable: Variable, lower: list[Linear], upper: list[Linear]) -> list[Linear]:
    rows = [
        (low * -high.terms[variable]).plus(high, low.terms[variable])
        for low in lower[:MAX_NEW_ROWS]
        for high in upper[:MAX_NEW_ROWS]
    ]
    return sorted(rows, key=lambda row: len(row.terms))[:MAX_NEW_ROWS]


def _without_loose_rows(rows: Rows) -> Rows:
    """All but those that follow from the bounds on single variables."""
    slack = {
        (variable, factor > 0): row.constant
        for row in rows.values()
        if len(row.terms) == 1
        for variable, factor in row.terms.items()
    }

    def is_loose(row: Linear) -> bool:
        least = row.constant
        for variable, factor in row.terms.items():
            if (bound := slack.get((variable, factor > 0))) is None:
                return False
            least -= abs(factor) * bound
        return least >= 0

    return {key: row for key, row in rows.items() if len(row.terms) == 1 or not is_loose(row)}
