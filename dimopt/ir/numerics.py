"""The numeric properties of an op: how exactly it defines its result, and what it decides."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag, auto


class Numerics(Flag):
    """An op class declares these in `numerics`. With none, it is exact and only moves floats."""

    NONE = 0
    ROUNDS = auto()
    """It rounds a float result to its type."""
    ADDS = auto()
    """It is a plain sum or difference, whose rounding only the flag `reassoc` leaves open."""
    ANY_ORDER = auto()
    """It may combine its terms in any order. A structured op's reduction loops imply this."""
    APPROXIMATE = auto()
    """Its algorithm is left open, so the last places of its result are too."""
    ANY_ZERO_SIGN = auto()
    """A result of zero may have either sign."""
    ZEROS_TIE = auto()
    """Given -0.0 and +0.0, it may choose either."""
    NO_NAN = auto()
    """A NaN among its operands or results makes the result poison."""
    NO_INFINITY = auto()
    """So does an infinity."""
    READS_BITS = auto()
    """Its result depends on how its operand is encoded."""
    COMPARES = auto()
    """It compares its first operand with each of the others."""

    def under(self, fastmath: Iterable[str]) -> Numerics:
        """The properties of such an op when it has these of LLVM's fast-math flags."""
        numerics = self
        for flag in fastmath:
            if flag in _PROMISES:
                numerics |= _PROMISES[flag]
            elif flag == "reassoc" or Numerics.ADDS not in self:
                numerics |= Numerics.APPROXIMATE
        return numerics


_PROMISES = {"nnan": Numerics.NO_NAN, "ninf": Numerics.NO_INFINITY, "nsz": Numerics.ANY_ZERO_SIGN}
