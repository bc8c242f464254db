"""What follows a mismatch: ruling out mere rounding, and finding a small way to show it."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.check.data import Style
from dimopt.check.refinement import Mismatch, mismatch
from dimopt.check.rounding import Referee
from dimopt.check.runner import Call, Result, Runner
from dimopt.check.search import Search, Trial
from dimopt.check.shrinking import shrink
from dimopt.check.trials import spell_error
from dimopt.check.verdicts import Verdict
from dimopt.interp import RunError, Trap
from dimopt.ir import UsageError

_MOST_REPLAYS = 40


def run_after(runner: Runner, call: Call, keep: bool = True) -> Result:
    """Inputs that no longer fit are a fault of the new module, not of the user."""
    try:
        return runner.attempt(call, keep=keep)
    except UsageError as error:
        return Trap(str(error))


def mismatch_of(trial: Trial, result: Result) -> Mismatch | None:
    if isinstance(result, Trap):
        return Mismatch(f"it traps only after: {spell_error(result)}")
    return None if isinstance(result, RunError) else mismatch(trial.outputs, result)


class Inquiry:
    """Tries variations of one call, each on the globals that the calls of `history` leave."""

    def __init__(self, referee: Referee, history: Sequence[Call], search: Search | None) -> None:
        self._referee = referee
        self._history = history
        self._search = search
        old, self._new = self._runners(history)
        if search:
            search.runner, search.keeps = old, False

    def decide(self, verdict: Verdict, trial: Trial, found: Mismatch) -> None:
        message = found.message
        if self._referee.excuses(found, [*self._history, trial.call]):
            if (shown := self._on_exact_data(verdict, trial)) is None:
                return
            trial, message = shown
        if self._search:
            trial, message = shrink(self._search, trial, message, self._difference)
        verdict.difference, verdict.calls = self._with_fewest_calls(trial.call, message)

    def _runners(self, history: Sequence[Call]) -> tuple[Runner, Runner]:
        referee = self._referee
        old, new = (Runner(each, referee.seed, referee.effort) for each in referee.programs)
        old.replay(history)
        new.replay(history)
        return old, new

    def _on_exact_data(self, verdict: Verdict, trial: Trial) -> tuple[Trial, str] | None:
        """A lost term can hide within any tolerance, but not among small integers."""
        verdict.is_reordered = True
        recipe = trial.recipe and trial.recipe._replace(style=Style.EXACT)
        if exact := self._search and recipe and self._search.settle(recipe, 1):
            found = mismatch_of(exact, run_after(self._new, exact.call, keep=False))
            if found is None:
                return None
            if self._referee.refutes([*self._history, exact.call]):
                return exact, found.message
        verdict.is_approximate = True
        return None

    def _difference(self, trial: Trial) -> str | None:
        return self._difference_on(self._new, self._history, trial)

    def _difference_on(self, new: Runner, history: Sequence[Call], trial: Trial) -> str | None:
        found = mismatch_of(trial, run_after(new, trial.call, keep=False))
        is_real = found and not self._referee.excuses(found, [*history, trial.call])
        return found.message if found and is_real else None

    def _with_fewest_calls(self, call: Call, message: str) -> tuple[str, list[Call]]:
        """Leaves out runs of earlier calls, long ones first, while the difference stays."""
        history, replays = [*self._history], _MOST_REPLAYS
        length, start = len(history), 0
        while length and history and replays:
            replays -= 1
            shorter = history[:start] + history[start + length :]
            old, new = self._runners(shorter)
            outputs = old.attempt(call)
            if not isinstance(outputs, RunError) and (
                found := self._difference_on(new, shorter, Trial(call, outputs))
            ):
                history, message = shorter, found
            else:
                start += length
            if start >= len(history):
                length, start = length // 2, 0
        return message, [*history, call]
