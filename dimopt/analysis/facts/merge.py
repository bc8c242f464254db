"""What holds of values that control flow can bring from several places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.analysis.facts.union_find import Node, Sample
from dimopt.analysis.lattice import IntFacts, unknown
from dimopt.ir import Location

Arrival = Sequence[Sample]
"""The terms that one edge brings."""

_PATIENCE = 8
_VALUES_PER_PACE = 512


def pace(values: int) -> int:
    """How many rounds one round of a fixed point counts as. A very large one gives up sooner."""
    return min(1 + values // _VALUES_PER_PACE, _PATIENCE // 2)


class Finding(NamedTuple):
    facts: IntFacts
    origin: Location | None = None

    @classmethod
    def of(cls, sample: Sample) -> Finding:
        state = sample.state
        return cls(state.facts, state.origin)

    def joined(self, other: Finding, rounds: int = 0) -> Finding:
        """What holds of both. The more `rounds` a fixed point has taken, the more is given up."""
        if self == other and rounds <= _PATIENCE:
            return self
        facts = self.facts.join(other.facts)
        if rounds and facts != self.facts:
            facts = self.facts.widen(facts) if rounds < _PATIENCE else unknown(facts.width)
        if rounds > _PATIENCE + 2:
            facts = unknown(facts.width)
        is_from_other = not self.origin or facts.divisor != self.facts.divisor
        return Finding(facts, other.origin or self.origin if is_from_other else self.origin)


class Merge:
    """For each term, the join of what has arrived, and the nodes that it has always equalled."""

    def __init__(self, arrivals: Sequence[Arrival]) -> None:
        self.findings = [Finding.of(sample) for sample in arrivals[0]]
        self.anchors: list[list[Node]] = [
            [*dict.fromkeys(node for each in samples for node in (each.node, each.state.oldest))]
            for samples in zip(*arrivals[:2], strict=True)
        ]
        self.absorb(arrivals)

    def absorb(self, arrivals: Sequence[Arrival], rounds: int = 0) -> bool:
        """Makes it hold of these too, and says whether it had to change."""
        changed = False
        for arrival in arrivals:
            for slot, sample in enumerate(arrival):
                old = self.findings[slot]
                new = self.findings[slot] = old.joined(Finding.of(sample), rounds)
                anchors = [*filter(sample.equals, self.anchors[slot])]
                if rounds > _PATIENCE:
                    anchors = []
                changed |= new.facts != old.facts or anchors != self.anchors[slot]
                self.anchors[slot] = anchors
        return changed
