"""The linear solver against brute force over a small box."""

import random
from itertools import product

import pytest

from dimopt.analysis import solver
from dimopt.ir.linear import Constraint, Interval, Linear, Variable

RADIUS = 4
VARIABLES = [Variable() for _ in range(3)]
X, Y, Z = map(Linear.of, VARIABLES)
POINTS = [
    dict(zip(VARIABLES, point, strict=True))
    for point in product(range(-RADIUS, RADIUS + 1), repeat=len(VARIABLES))
]
BOX = [row for each in (X, Y, Z) for row in Interval(-RADIUS, RADIUS).around(each)]


def evaluate(expr, point):
    return expr.constant + sum(factor * point[each] for each, factor in expr.terms.items())


def satisfies(point, row):
    value = evaluate(row.expr, point)
    return value == 0 if row.is_equality else value >= 0


def random_expr(rng):
    factors = [0, 0, 1, -1, 1, -1, 2, -2, 3, -3, 4, 5, -6]
    return sum((each * rng.choice(factors) for each in (X, Y, Z)), Linear.of(rng.randint(-9, 9)))


def random_problems(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        rows = [Constraint(random_expr(rng), rng.random() < 0.25) for _ in range(rng.randint(1, 5))]
        solutions = [point for point in POINTS if all(satisfies(point, row) for row in rows)]
        yield rows, solutions, random_expr(rng)


def check_answers(system, solutions, objective):
    """Nothing may exclude a solution. Gives whether the system was found infeasible."""
    is_infeasible = solver.is_infeasible(system)
    if solutions:
        assert not is_infeasible
        values = [evaluate(objective, point) for point in solutions]
        low, high = solver.extent(system, objective)
        assert low is None or low <= min(values)
        assert high is None or high >= max(values)
        for kept in (VARIABLES[:1], VARIABLES[1:]):
            for row in solver.project(system, kept):
                assert set(row.terms) <= set(kept)
                assert all(evaluate(row, point) >= 0 for point in solutions)
    return is_infeasible


@pytest.mark.parametrize("seed", range(3))
def test_no_answer_is_unsound_and_few_are_missed(seed):
    infeasible = recognised = 0
    for rows, solutions, objective in random_problems(seed, 300):
        check_answers(rows, solutions, objective)
        recognised += check_answers([*rows, *BOX], solutions, objective)
        infeasible += not solutions
    assert infeasible > 50
    assert recognised >= 0.97 * infeasible


@pytest.mark.parametrize(("cap", "value"), [("MAX_NEW_ROWS", 2), ("MAX_WORK", 12)])
def test_reaching_a_cap_loses_no_solution(monkeypatch, cap, value):
    monkeypatch.setattr(solver, cap, value)
    for rows, solutions, objective in random_problems(7, 200):
        check_answers([*rows, *BOX], solutions, objective)


def test_divisibility_is_used():
    assert solver.is_infeasible([(X * 2).equals(Y * 4 + 1)])
    assert solver.is_infeasible([(X * 6 + Y * 10).equals(Z * 15), Z.equals(1)])
    assert solver.is_infeasible([X * 8 < Y * 8, Y * 8 - X * 8 < 8])


def test_an_extent_ends_on_values_that_can_be_taken():
    assert solver.extent([X.equals(Y * 8 + 3), X >= 0, X < 24], X) == Interval(3, 19)
    assert solver.extent([X >= 2], X * -3) == Interval(None, -6)
    assert solver.extent([X.equals(Y + 5)], X - Y) == Interval(5, 5)
    assert solver.extent([X > Y, Y > X], X) is None
