"""Linear forms with integer coefficients, and the constraints that compare them."""

from __future__ import annotations

from collections.abc import Mapping
from math import gcd
from operator import neg
from typing import TYPE_CHECKING, Generic, NamedTuple


class Variable:
    """An unknown integer. Two variables are the same only if they are one object."""

    __slots__ = ()


if TYPE_CHECKING:
    from typing_extensions import TypeVar

    V = TypeVar("V", default=Variable)
else:
    from typing import TypeVar

    V = TypeVar("V")


class Linear(Generic[V]):
    """`constant + sum(factor * variable)`. It is never changed, and no factor is 0.

    The solver's variables are `Variable`s. Those of a flattened affine expression are its atoms.
    """

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[V, int], constant: int = 0) -> None:
        self.terms = terms
        self.constant = constant

    @staticmethod
    def of(item: Linear | Variable | int) -> Linear:
        if isinstance(item, Linear):
            return item
        return Linear({}, item) if isinstance(item, int) else Linear({item: 1})

    @property
    def number(self) -> int | None:
        """Its value, if it has no variables."""
        return None if self.terms else self.constant

    @property
    def direction(self) -> frozenset[tuple[V, int]]:
        """A key that is equal for expressions that differ only by a constant."""
        return frozenset(self.terms.items())

    @property
    def opposite_direction(self) -> frozenset[tuple[V, int]]:
        return frozenset(zip(self.terms, map(neg, self.terms.values()), strict=True))

    @property
    def content(self) -> int:
        """The greatest common divisor of the factors."""
        return gcd(*self.terms.values())

    @property
    def divisor(self) -> int:
        """The greatest number that divides each factor and the constant."""
        return gcd(self.constant, *self.terms.values())

    def plus(self, other: Linear[V], times: int = 1) -> Linear[V]:
        """`self + other * times`."""
        terms = dict(self.terms)
        _accumulate(terms, other.terms, times)
        return Linear(terms, self.constant + other.constant * times)

    def divided(self, divisor: int) -> Linear[V]:
        """The floor of its quotient by a positive number that divides every factor."""
        terms = {variable: factor // divisor for variable, factor in self.terms.items()}
        return Linear(terms, self.constant // divisor)

    def substitute(self, replacements: Mapping[V, Linear[V]]) -> Linear[V]:
        replaced = [variable for variable in self.terms if variable in replacements]
        if not replaced:
            return self
        rest = {each: factor for each, factor in self.terms.items() if each not in replacements}
        constant = self.constant
        for variable in replaced:
            other, times = replacements[variable], self.terms[variable]
            _accumulate(rest, other.terms, times)
            constant += other.constant * times
        return Linear(rest, constant)

    def __add__(self, other: Linear[V] | int) -> Linear[V]:
        if isinstance(other, int):
            return Linear(self.terms, self.constant + other)
        return self.plus(other, 1)

    def __sub__(self, other: Linear[V] | int) -> Linear[V]:
        return self + -other if isinstance(other, int) else self.plus(other, -1)

    def __mul__(self, times: int) -> Linear[V]:
        terms = {variable: factor * times for variable, factor in self.terms.items() if times}
        return Linear(terms, self.constant * times)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Linear[V]:
        return self * -1

    def __rsub__(self, other: int) -> Linear[V]:
        return -self + other

    def __ge__(self: Linear, other: Linear | int) -> Constraint:
        return Constraint(self - other, is_equality=False)

    def __gt__(self: Linear, other: Linear | int) -> Constraint:
        return self >= other + 1

    def __le__(self: Linear, other: Linear | int) -> Constraint:
        return Constraint(other - self, is_equality=False)

    def __lt__(self: Linear, other: Linear | int) -> Constraint:
        return self <= other - 1

    def equals(self: Linear, other: Linear | int) -> Constraint:
        return Constraint(self - other, is_equality=True)


def _accumulate(terms: dict[V, int], others: dict[V, int], times: int) -> None:
    for variable, factor in others.items():
        if total := terms.get(variable, 0) + factor * times:
            terms[variable] = total
        else:
            terms.pop(variable, None)


class Constraint(NamedTuple):
    """`expr == 0`, or else `expr >= 0`."""

    expr: Linear
    is_equality: bool

    def violations(self) -> list[Constraint]:
        """The ways in which it can fail."""
        return [self.expr < 0, self.expr > 0] if self.is_equality else [self.expr < 0]


class Interval(NamedTuple):
    """Closed bounds; None is no bound."""

    low: int | None = None
    high: int | None = None

    @property
    def number(self) -> int | None:
        return self.low if self.low == self.high else None

    def hull(self, other: Interval) -> Interval:
        return Interval(
            None if self.low is None or other.low is None else min(self.low, other.low),
            None if self.high is None or other.high is None else max(self.high, other.high),
        )

    def around(self, expr: Linear) -> list[Constraint]:
        """The constraints that keep `expr` inside it."""
        if self.number is not None:
            return [expr.equals(self.number)]
        below = [] if self.low is None else [expr >= self.low]
        return below if self.high is None else [*below, expr <= self.high]
