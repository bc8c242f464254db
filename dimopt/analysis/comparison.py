"""What facts say of an integer comparison, and what its outcome says of its operands."""

from __future__ import annotations

from functools import lru_cache

from dimopt.analysis.lattice import ALWAYS, NEVER, IntFacts, from_signed, from_unsigned, unknown
from dimopt.analysis.progression import between

_OPPOSITES = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
OPPOSITE = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}


@lru_cache(maxsize=1024)
def given(predicate: str, a: IntFacts, b: IntFacts) -> tuple[IntFacts, IntFacts] | None:
    """The operands' facts where the comparison is true; None if it never is."""
    if predicate == "eq":
        left = right = a.meet(b)
    elif predicate == "ne":
        left, right = _other_than(a, b.constant), _other_than(b, a.constant)
    elif predicate[1] == "g":
        mirrored = given(predicate.replace("g", "l"), b, a)
        return mirrored and (mirrored[1], mirrored[0])
    else:
        gap = predicate.endswith("t")
        if predicate[0] == "s":
            fit, low, high = from_signed, a.smin, b.smax
        else:
            fit, low, high = from_unsigned, a.umin, b.umax
        below = fit(a.width, [between(low, high - gap)])
        above = fit(a.width, [between(low + gap, high)])
        left, right = below and a.meet(below), above and b.meet(above)
    return (left, right) if left and right else None


def _other_than(facts: IntFacts, value: int | None) -> IntFacts | None:
    """Only an end of a progression can be taken off."""
    kept = [
        piece.clip(piece.low + (piece.low == value), piece.high - (piece.high == value))
        for piece in facts.signed_pieces
    ]
    return from_signed(facts.width, kept)


def compare(predicate: str, a: IntFacts, b: IntFacts) -> IntFacts:
    if not given(predicate, a, b):
        return NEVER
    return unknown(1) if given(OPPOSITE[predicate], a, b) else ALWAYS


def before_compare(
    predicate: str, outcome: IntFacts, a: IntFacts, b: IntFacts
) -> tuple[IntFacts, IntFacts]:
    if outcome.constant is None:
        return a, b
    return given(predicate if outcome.constant else OPPOSITE[predicate], a, b) or (a, b)
