"""Congruences between two integers, which tell that `n + (16 - n % 16)` is a multiple of 16.

Padding up to a multiple is always written in some such way, and no fact about one value alone
shows it: the padding is arbitrary, but it is `-n` modulo 16.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from dimopt.analysis.facts.congruences import Residue
from dimopt.analysis.facts.known import Known
from dimopt.analysis.facts.rules import Forward
from dimopt.analysis.facts.terms import Term
from dimopt.analysis.lattice import IntFacts, from_signed


class Residues:
    """The residues of an op's operands, all in terms of one base."""

    def __init__(self, known: Known, operands: Sequence[Term]) -> None:
        self._known = known
        related = (known.residues[term][0] for term in operands if term in known.residues)
        # With nothing to go on, the operand of which least is known stays symbolic.
        self._base = next(related, None) or min(
            operands, key=lambda term: known[term].modulus or float("inf")
        )

    def __getitem__(self, term: Term) -> Residue:
        known = self._known
        if known.are_equal(term, self._base):
            return Residue(1, 0, 0)
        if (related := known.residues.get(term)) and known.are_equal(related[0], self._base):
            return related[1]
        return Residue.of(known[term].signed)

    def record(self, target: Term, residue: Residue, forward: Forward) -> Forward:
        """Gives the rule for `target`: `forward`, narrowed by what the residue says of it alone.

        As a statement of its own that would flow back into the operands, even from poison.
        """
        known = self._known
        known.residues.pop(target, None)
        factor, offset, modulus = residue
        if modulus > 1 and factor % modulus:
            known.residues[target] = self._base, residue
        base = known[self._base].signed
        modulus, offset = gcd(modulus, factor * base.step), factor * base.low + offset
        if modulus == 1:
            return forward

        def congruent(*sources: IntFacts) -> IntFacts | None:
            if (facts := forward(*sources)) is None:
                return None
            pieces = [piece.congruent_to(modulus, offset) for piece in facts.signed_pieces]
            return from_signed(facts.width, pieces) or facts

        return congruent
