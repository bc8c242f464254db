"""The states of the globals from which functions are called."""

from __future__ import annotations

from collections import Counter
from random import Random

from dimopt.check.program import Program
from dimopt.check.run.calls import Call

# Later turns keep to one long history, in which a counter can reach a limit.
_SHORT_TURNS = 16
_LONGEST_HISTORY = 300


class States:
    """A state is named by the call that left it. Calls form a tree, rooted in a fresh module."""

    def __init__(self, before: Program, after: Program, seed: int) -> None:
        self.are_kept = before.has_state or after.has_state
        self.first: dict[str, Call] = {}
        self.latest: dict[str, Call] = {}
        """For each function, the first and the last call on which both modules agreed."""
        self.seen_later: Counter[str] = Counter()
        """For each function, the elements compared in later calls that use the same globals."""
        self._program = before
        self._rng = Random(seed)
        self._symbols: dict[str, set[object]] = {}

    def choose(self, turn: int) -> Call | None:
        """A function is first called on a fresh module, and then after each function in turn."""
        if not turn or not self.latest:
            return None
        calls = [*(self.first if turn % 4 == 0 and turn < _SHORT_TURNS else self.latest).values()]
        call = calls[turn % len(calls)] if turn <= len(calls) else self._rng.choice(calls)
        return call if len(call.history) < _LONGEST_HISTORY else None

    def add(self, call: Call, elements: int) -> None:
        if not self.are_kept:
            return
        self.first.setdefault(call.function, call)
        self.latest[call.function] = call
        for name in {each.function for each in call.history[:-1]} - {call.function}:
            if self.share_globals(name, call.function):
                self.seen_later[name] += elements

    def share_globals(self, first: str, second: str) -> bool:
        for name in {first, second} - self._symbols.keys():
            self._symbols[name] = {*self._program.symbols_of(name)}
        return bool(self._symbols[first] & self._symbols[second])
