"""Stops asking about ops just like those for which many searches have found nothing.

Most questions have the answer "unknown", and that answer costs the most. A large program repeats
itself, layer after layer, so its failures are easy to predict. Skipping one loses only precision.
"""

from __future__ import annotations

from collections import Counter

from dimopt.analysis.facts import Facts, is_tracked, terms_of
from dimopt.ir import Operation, Value

FREE_FAILURES = 64
"""Nothing is skipped until so many ops have been asked about in vain."""
_FIRST_TRIES = 8


class Backoff:
    """After a run of failures on similar ops, it tries only the 16th, the 32nd, the 64th, ..."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._failures = 0
        self._counts: Counter[object] = Counter()
        self._succeeded: set[object] = set()
        self._latest: object = None

    def skips(self, op: Operation) -> bool:
        """Whether to leave the op alone. If not, call `record` once it has been asked about."""
        self._latest = key = self._signature(op)
        self._counts[key] = count = self._counts[key] + 1
        is_hopeless = count > _FIRST_TRIES and key not in self._succeeded
        return is_hopeless and self._failures >= FREE_FAILURES and count.bit_count() > 1

    def record(self, *, found: bool) -> None:
        if found:
            self._succeeded.add(self._latest)
        else:
            self._failures += 1

    def _signature(self, op: Operation) -> object:
        """What similar ops share: their place, the ops that feed them, and their main facts."""
        results = [self._facts[result] for result in op.results if is_tracked(result.type)]
        known = [
            self._facts.at(op, *term) if isinstance(term, tuple) else self._facts.at(op, term)
            for term in terms_of((*op.operands, *op.results))
            if not isinstance(term, int)
        ]
        return (
            type(op.block.owner),
            type(op),
            *op.attributes.values(),
            *map(_producers, op.operands),
            *((each.constant is None, each.divisor, each in results) for each in known),
        )


def _producers(value: Value) -> object:
    """The kinds of op that make the value and that op's operands."""
    operands = value.op.operands[:4] if value.op else ()
    return type(value.owner), value.op is None, *(type(each.owner) for each in operands)
