"""What is known of one integer: its signed range, its unsigned range and its congruence.

The non-negative and the negative values are kept as a progression each. Within either half the
signed and unsigned readings differ by a constant, so the three views tighten each other for free,
and "an unsigned multiple of 3" is still there when the sign turns out to be clear.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from math import gcd
from typing import NamedTuple

from dimopt.analysis.progression import Progression, between, exactly, hull

INDEX_WIDTH = 64


class IntFacts(NamedTuple):
    """A non-empty set of integers of `width` bits. Both halves hold signed values."""

    width: int
    natural: Progression | None
    negative: Progression | None

    @property
    def signed_pieces(self) -> list[Progression]:
        return [half for half in (self.negative, self.natural) if half]

    @property
    def unsigned_pieces(self) -> list[Progression]:
        upper = self.negative and self.negative.shifted(1 << self.width)
        return [half for half in (self.natural, upper) if half]

    @property
    def signed(self) -> Progression:
        """One progression that holds all the values, read as signed."""
        if self.natural and self.negative:
            return self.negative.join(self.natural)
        only = self.natural or self.negative
        assert only
        return only

    @property
    def unsigned(self) -> Progression:
        pieces = self.unsigned_pieces
        return pieces[0].join(pieces[-1])

    @property
    def smin(self) -> int:
        return self.signed.low

    @property
    def smax(self) -> int:
        return self.signed.high

    @property
    def umin(self) -> int:
        return self.unsigned.low

    @property
    def umax(self) -> int:
        return self.unsigned.high

    @property
    def modulus(self) -> int:
        """The signed value is `residue` plus a multiple of this, which is 0 for a constant."""
        return self.signed.step

    @property
    def residue(self) -> int:
        low, _, step = self.signed
        return low % step if step else low

    @property
    def divisor(self) -> int:
        """The largest known divisor of the signed value; 0 if that is always 0."""
        natural, negative = self.natural, self.negative
        if natural and negative:
            return gcd(natural.low, natural.step, negative.low, negative.step)
        return self.signed.divisor

    @property
    def constant(self) -> int | None:
        """The signed value, if there is only one. An `i1` that is true is -1."""
        low, _, step = self.signed
        return None if step else low

    @property
    def is_non_negative(self) -> bool:
        return self.negative is None

    def contains(self, value: int) -> bool:
        """Whether `value`, given as signed or as unsigned, is possible."""
        if 1 << self.width >> 1 <= value < 1 << self.width and value:
            value -= 1 << self.width
        return any(half.contains(value) for half in self.signed_pieces)

    def join(self, other: IntFacts) -> IntFacts:
        """What holds of a value that is one or the other."""
        natural = hull((self.natural, other.natural))
        return IntFacts(self.width, natural, hull((self.negative, other.negative)))

    def meet(self, other: IntFacts) -> IntFacts | None:
        """What holds of a value that is both; None if there is no such value."""
        return self if self == other else _meet(self, other)

    def widen(self, other: IntFacts) -> IntFacts:
        """A join that sends each end that moved to its limit, so that iterating soon stops."""
        joined = self.join(other)
        if len(joined.signed_pieces) > len(self.signed_pieces):
            return congruent(self.width, joined.modulus, joined.residue)
        half = 1 << self.width >> 1
        return IntFacts(
            self.width,
            _widen(self.natural, joined.natural, 0, half - 1),
            _widen(self.negative, joined.negative, -half, -1),
        )

    def __str__(self) -> str:
        """Such as `a multiple of 16 in [16, 4096]`, `1 mod 4, at least 1` or `unknown`."""
        low, high, step = self.signed
        if not step:
            return ("true" if low else "false") if self.width == 1 else f"exactly {low}"
        stride = f"{low % step} mod {step}" if low % step else f"a multiple of {step}"
        stride = stride if step > 1 else ""
        half = 1 << self.width >> 1
        # An end that is as far out as the congruence lets it go says nothing more.
        has_low, has_high = low - step >= -half, high + step < half
        if has_low and has_high:
            return f"{stride} in [{low}, {high}]".strip()
        limit = f"at least {low}" if has_low else f"at most {high}" if has_high else ""
        return ", ".join(filter(None, (stride, limit))) or "unknown"


@lru_cache(maxsize=4096)
def _meet(a: IntFacts, b: IntFacts) -> IntFacts | None:
    natural = a.natural and b.natural and a.natural.meet(b.natural)
    negative = a.negative and b.negative and a.negative.meet(b.negative)
    return IntFacts(a.width, natural, negative) if natural or negative else None


def _widen(
    old: Progression | None, new: Progression | None, least: int, most: int
) -> Progression | None:
    if not old or not new:
        return new
    low, high = least if new.low < old.low else new.low, most if new.high > old.high else new.high
    return between(low, high, new.step, new.low)


@cache
def unknown(width: int) -> IntFacts:
    return congruent(width, 1, 0) if width else IntFacts(0, exactly(0), None)


def constant(width: int, value: int) -> IntFacts:
    """Just `value`, wrapped to the width."""
    half = 1 << width >> 1
    only = exactly((value + half) % (1 << width) - half)
    return IntFacts(width, None, only) if only.low < 0 else IntFacts(width, only, None)


def congruent(width: int, modulus: int, residue: int) -> IntFacts:
    """What is left of `residue` mod `modulus` after wrapping: its power-of-two part."""
    half, modulus = 1 << width >> 1, gcd(modulus, 1 << width)
    natural, negative = between(0, half - 1, modulus, residue), between(-half, -1, modulus, residue)
    return IntFacts(width, natural, negative)


def from_signed(width: int, pieces: Iterable[Progression | None]) -> IntFacts | None:
    """The members that fit the width as signed numbers; None if none does."""
    half = 1 << width >> 1
    present = [piece for piece in pieces if piece]
    natural = hull([piece.clip(0, half - 1) for piece in present if piece.high >= 0])
    negative = hull([piece.clip(-half, -1) for piece in present if piece.low < 0])
    return IntFacts(width, natural, negative) if natural or negative else None


def from_unsigned(width: int, pieces: Iterable[Progression | None]) -> IntFacts | None:
    """The members that fit the width as unsigned numbers; None if none does."""
    fitting = [kept for piece in pieces if piece and (kept := piece.clip(0, (1 << width) - 1))]
    return wrapped(width, fitting) if fitting else None


def wrapped(width: int, pieces: Iterable[Progression]) -> IntFacts:
    """The members modulo `2**width`. With no pieces, as when an op is undefined, anything."""
    span, half = 1 << width, 1 << width >> 1
    turns: list[Progression] = []
    for piece in pieces:
        first, last = (piece.low + half) >> width, (piece.high + half) >> width
        if last - first > 1:
            turns += congruent(width, piece.step, piece.low).signed_pieces
        else:
            turns += [piece.shifted(-turn * span) for turn in range(first, last + 1)]
    return from_signed(width, turns) or unknown(width)


def index_range(low: int, high: int) -> IntFacts:
    """An `index` in `[low, high]`; anything if that is empty."""
    return from_signed(INDEX_WIDTH, [between(low, high)]) or unknown(INDEX_WIDTH)


MAX_SIZE = (1 << INDEX_WIDTH - 1) - 1
ANY_SIZE = index_range(0, MAX_SIZE)
ALWAYS, NEVER = constant(1, 1), constant(1, 0)
