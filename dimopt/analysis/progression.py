"""Arithmetic progressions of exact integers: a range and a congruence in one.

Each operation gives a progression that holds every result. Nothing here wraps.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple


class Progression(NamedTuple):
    """`low, low + step, ..., high`. Both ends are members, and `step` is 0 if they are equal."""

    low: int
    high: int
    step: int

    @property
    def divisor(self) -> int:
        return gcd(self.low, self.step)

    def contains(self, value: int) -> bool:
        return self.low <= value <= self.high and (value - self.low) % (self.step or 1) == 0

    def clip(self, low: int, high: int) -> Progression | None:
        if low <= self.low and self.high <= high:
            return self
        return between(max(low, self.low), min(high, self.high), self.step, self.low)

    def join(self, other: Progression) -> Progression:
        step = gcd(self.step, other.step, self.low - other.low)
        return Progression(min(self.low, other.low), max(self.high, other.high), step)

    def meet(self, other: Progression) -> Progression | None:
        """The common members, by the Chinese remainder theorem."""
        if not self.step:
            return self if other.contains(self.low) else None
        if not other.step:
            return other if self.contains(other.low) else None
        common = gcd(self.step, other.step)
        gap, excess = divmod(other.low - self.low, common)
        if excess:
            return None
        period = other.step // common
        member = self.low + self.step * gap * pow(self.step // common, -1, period)
        low, high = max(self.low, other.low), min(self.high, other.high)
        return between(low, high, self.step * period, member)

    def shifted(self, offset: int) -> Progression:
        return Progression(self.low + offset, self.high + offset, self.step)

    def negated(self) -> Progression:
        return Progression(-self.high, -self.low, self.step)

    def plus(self, other: Progression) -> Progression:
        return Progression(self.low + other.low, self.high + other.high, gcd(self.step, other.step))

    def minus(self, other: Progression) -> Progression:
        return Progression(self.low - other.high, self.high - other.low, gcd(self.step, other.step))

    def times(self, other: Progression) -> Progression:
        # (a + si)(b + tj) = ab + at j + bs i + st ij
        step = gcd(self.low * other.step, other.low * self.step, self.step * other.step)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Progression(min(corners), max(corners), step)

    def floor_divided(self, by: Progression) -> Progression:
        """The members of `by` must be all positive or all negative."""
        corners = [a // b for a in (self.low, self.high) for b in (by.low, by.high)]
        low, high = min(corners), max(corners)
        if low == high:
            return exactly(low)
        # (a + kci) // c = a // c + ki
        keeps_step = not by.step and self.step % by.low == 0
        return Progression(low, high, self.step // abs(by.low) if keeps_step else 1)

    def ceil_divided(self, by: Progression) -> Progression:
        return self.negated().floor_divided(by).negated()

    def exact_quotients(self, by: int) -> Progression | None:
        """The numbers whose product with `by`, which is not 0, is a member."""
        multiples = self.congruent_to(abs(by), 0)
        return multiples and multiples.floor_divided(exactly(by))

    def congruent_to(self, modulus: int, residue: int) -> Progression | None:
        allowed = between(self.low, self.high, modulus, residue)
        return allowed and self.meet(allowed)

    def modulo(self, by: Progression) -> Progression:
        """The remainder in `[0, by)`. The members of `by` must be positive."""
        if self.low >= 0 and self.high < by.low:
            return self
        if not by.step and self.low // by.low == self.high // by.low:
            return self.shifted(self.low % by.low - self.low)
        # A multiple of `by` is taken away, which keeps whatever congruence divides `by`.
        high = min(by.high - 1, self.high) if self.low >= 0 else by.high - 1
        remainders = between(0, high, gcd(self.step, by.divisor), self.low)
        assert remainders
        return remainders

    def minimum(self, other: Progression) -> Progression:
        low, high = min(self.low, other.low), min(self.high, other.high)
        least = hull((self.clip(low, high), other.clip(low, high)))
        assert least
        return least

    def maximum(self, other: Progression) -> Progression:
        return self.negated().minimum(other.negated()).negated()


def exactly(value: int) -> Progression:
    return Progression(value, value, 0)


def between(low: int, high: int, modulus: int = 1, residue: int = 0) -> Progression | None:
    """The numbers in `[low, high]` that are `residue` mod `modulus`. Modulo 0 means exactly."""
    if not modulus:
        return exactly(residue) if low <= residue <= high else None
    low += (residue - low) % modulus
    high -= (high - residue) % modulus
    return Progression(low, high, modulus if low < high else 0) if low <= high else None


def hull(pieces: Iterable[Progression | None]) -> Progression | None:
    """The least progression that holds all the pieces."""
    whole = None
    for piece in pieces:
        if piece:
            whole = whole.join(piece) if whole else piece
    return whole
