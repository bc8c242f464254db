"""Applies each strategy in turn, until a whole round of them finds nothing smaller."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial

from dimopt.delta import minimize
from dimopt.interp import Array, Provider
from dimopt.ir import DimoptError, Value
from dimopt.reduce.candidates import Candidate
from dimopt.reduce.oracles import Fault, Oracle
from dimopt.reduce.parallel import map_ahead
from dimopt.reduce.sizes import SIZE_STRATEGIES
from dimopt.reduce.strategies import EDITS, Strategy

STRATEGIES: tuple[Strategy, ...] = (*EDITS, *SIZE_STRATEGIES)


class Reducer:
    """`best` is valid and shows the fault at every moment, so `run` may be interrupted.

    The result does not depend on `jobs`: of the candidates under test, the first that fails wins.
    """

    def __init__(
        self,
        start: Candidate,
        fault: Fault,
        oracle: Oracle,
        *,
        jobs: int = 1,
        time_limit: float | None = None,
        provider: Provider | None = None,
    ) -> None:
        """`fault` is what the oracle says of `start`, and `provider` gives its missing weights.

        A try that takes more than `time_limit` seconds counts as not showing the fault.
        """
        self._signature, self._oracle = fault.signature, oracle
        self._jobs, self._time_limit, self._provider = jobs, time_limit, provider
        self._rejected: set[int] = set()
        self.tries = 0
        self._accept(start, fault)

    def run(self, on_try: Callable[[str], object] = lambda activity: None) -> Candidate:
        """`on_try` is called after each try, with the name of the strategy."""
        previous = None
        while previous is not self.best:
            previous = self.best
            for strategy in STRATEGIES:
                tester = partial(self._first_failing, partial(on_try, strategy.name))
                minimize(self.best, strategy.count, partial(self._propose, strategy), tester)
        return self.best

    def _accept(self, candidate: Candidate, fault: Fault) -> None:
        candidate.witness = fault.witness
        self.best = candidate
        self._contents: dict[Value, Array] = candidate.record_values(self._provider)

    def _propose(self, strategy: Strategy, base: Candidate, run: slice) -> Candidate | None:
        try:
            candidate = strategy.without(base, self._contents, run)
        except DimoptError:
            return None
        is_new = hash(candidate.text) not in self._rejected
        return candidate if is_new and candidate.size < base.size else None

    def _first_failing(
        self, on_try: Callable[[], object], candidates: Iterable[Candidate | None]
    ) -> tuple[int, Candidate] | None:
        numbered = ((at, each) for at, each in enumerate(candidates) if each is not None)
        tries = map_ahead(
            lambda each: self._oracle(each[1]), numbered, self._jobs, self._time_limit
        )
        with closing(tries):
            for (position, candidate), fault in tries:
                self.tries += 1
                if fault is not None and fault.signature == self._signature:
                    self._accept(candidate, fault)
                else:
                    self._rejected.add(hash(candidate.text))
                on_try()
                if self.best is candidate:
                    return position, candidate
        return None


def reduce_text(text: str, fails: Callable[[str], object]) -> str:
    """A small valid module that still `fails`, or `text` itself if no edit of it does."""
    fault = Fault("fails")
    reducer = Reducer(Candidate(text), fault, lambda each: fault if fails(each.text) else None)
    return reducer.run().text
