"""A congruence between two integers."""

from __future__ import annotations

from math import gcd
from typing import NamedTuple

from dimopt.analysis.progression import Progression


class Residue(NamedTuple):
    """`factor * base + offset` modulo `modulus`, for some base. A modulus of 0 means exactly."""

    factor: int
    offset: int
    modulus: int

    @classmethod
    def of(cls, values: Progression) -> Residue:
        return cls(0, values.low, values.step)

    def plus(self, other: Residue) -> Residue:
        modulus = gcd(self.modulus, other.modulus)
        return Residue(self.factor + other.factor, self.offset + other.offset, modulus)

    def times(self, scale: int) -> Residue:
        return Residue(self.factor * scale, self.offset * scale, abs(self.modulus * scale))

    def modulo(self, modulus: int) -> Residue:
        return Residue(self.factor, self.offset, gcd(self.modulus, modulus))
