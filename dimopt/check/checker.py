"""Holds a module to the trials of the one before it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dimopt.check.data import Style
from dimopt.check.effort import ORDINARY, Effort
from dimopt.check.program import Program
from dimopt.check.refinement import Mismatch, mismatch, telling_elements
from dimopt.check.runner import Call, Result, Runner
from dimopt.check.search import Trial
from dimopt.check.shrinking import shrink
from dimopt.check.trials import Trials, spell_error
from dimopt.check.verdicts import Verdict
from dimopt.interp import RunError, Trap
from dimopt.ir import Operation, UsageError

if TYPE_CHECKING:
    from dimopt.check.rounding import Referee


def check_modules(
    before: Operation,
    after: Operation,
    seed: int = 0,
    effort: Effort = ORDINARY,
    check_facts: bool = False,
) -> list[Verdict]:
    """A verdict for each public function of `before`."""
    return Checker(Program(before), Program(after), seed, effort, check_facts).check()


class Checker:
    def __init__(
        self,
        before: Program,
        after: Program,
        seed: int,
        effort: Effort,
        check_facts: bool = False,
        tick: Callable[[], object] = lambda: None,
    ) -> None:
        self.before, self.after = before, after
        self.seed = seed
        self.effort = effort
        self.check_facts = check_facts
        self.tick = tick
        """Is called after each run."""
        self.common = [name for name in before.entries if name in after.entries]

    def check(
        self, names: Collection[str] | None = None, given: Call | None = None
    ) -> list[Verdict]:
        """Of the entries `names`, or of all; on the `given` input, or on generated ones."""
        wanted = [name for name in self.common if names is None or name in names]
        trials = self.new_trials()
        if given is None:
            self.draw(trials, wanted)
        elif wanted:
            trials.give(given)
        lost = [verdict for verdict in self.lost() if names is None or verdict.function in names]
        return self.judge(trials, wanted) + lost

    def new_trials(self) -> Trials:
        return Trials(self._runner(self.before), self.seed)

    def draw(self, trials: Trials, names: Sequence[str]) -> None:
        trials.runner = self._runner(self.before)
        trials.draw({name: self.landmarks(name) for name in names}, self.tick)

    def landmarks(self, name: str) -> list[int]:
        """Those that the change brought in come first: a tile size is one."""
        old = self.before.landmarks(name)
        return sorted(self.after.landmarks(name) - old, reverse=True) + sorted(old, reverse=True)

    def lost(self) -> list[Verdict]:
        return [
            Verdict(name, function.location, difference="it is not a public function after")
            for name, function in self.before.entries.items()
            if name not in self.after.entries and not self.before.may_lose(name, self.common)
        ]

    def judge(self, trials: Trials, names: Sequence[str]) -> list[Verdict]:
        """Each trial that passes takes the new outputs, so that it can serve the next module."""
        verdicts = {
            name: Verdict(
                name, self.before.entries[name].location, obstacle=trials.obstacles.get(name, "")
            )
            for name in names
        }
        runner, has_state = self._runner(self.after), self.before.has_state or self.after.has_state
        history: list[Call] = []
        silent: dict[str, Verdict] = {}
        for position, trial in enumerate(trials.drawn):
            verdict = verdicts.get(trial.call.function)
            if verdict is None or verdict.difference or verdict.obstacle:
                continue
            result = self._run_after(runner, trial.call)
            self.tick()
            verdict.inputs += 1
            if isinstance(result, RunError) and not isinstance(result, Trap):
                verdict.inputs -= 1
                verdict.obstacle = f"after, it cannot be run to its end: {spell_error(result)}"
            elif shown := self._counterexample(trials, trial, result, history, verdict):
                verdict.difference, verdict.calls = shown
            elif not isinstance(result, RunError):
                count = self._elements(trial)
                # What a function only stores is compared when a later call reads it.
                for each in (verdict, *silent.values()):
                    each.elements += count
                if has_state and not trial.outputs:
                    silent[verdict.function] = verdict
                trials.drawn[position] = trial._replace(outputs=result)
            if has_state:
                history.append(trial.call)
                if isinstance(result, RunError):
                    self._abandon(verdicts.values(), verdict)
        if self.check_facts:
            for program in (self.before, self.after):
                self._audit(program, trials.drawn, verdicts)
        return [*verdicts.values()]

    def _runner(self, program: Program) -> Runner:
        return Runner(program, self.seed, self.effort)

    def _run_after(self, runner: Runner, call: Call, keep: bool = True) -> Result:
        try:
            return runner.attempt(call, keep=keep)
        except UsageError as error:
            return Trap(str(error))

    def _abandon(self, verdicts: Collection[Verdict], cause: Verdict) -> None:
        for verdict in verdicts:
            verdict.obstacle = (
                verdict.obstacle or f"the globals are unknown after @{cause.function}"
            )

    def _elements(self, trial: Trial) -> int:
        call = trial.call
        if not trial.outputs:  # A program that checks itself has compared something by ending.
            return sum(op.name.startswith("check.") for op in self.after.reached(call.function))
        count = telling_elements(trial.outputs)
        return count if call.written is None else min(count, call.written)

    def _counterexample(
        self, trials: Trials, trial: Trial, result: Result, history: list[Call], verdict: Verdict
    ) -> tuple[str, list[Call]] | None:
        found = _mismatch(trial, result)
        if found is None:
            return None
        old, new = self._runner(self.before), self._runner(self.after)
        old.replay(history)
        new.replay(history)
        search = trials.searches.get(verdict.function)
        if search is None or trial.recipe is None:
            is_excused = self._is_rounding(found, [*history, trial.call])
            verdict.is_approximate |= is_excused
            return None if is_excused else (found.message, [*history, trial.call])

        def difference(candidate: Trial) -> str | None:
            calls = [*history, candidate.call]
            found = _mismatch(candidate, self._run_after(new, candidate.call, keep=False))
            return found.message if found and not self._is_rounding(found, calls) else None

        search.runner, search.keeps = old, False
        message = found.message
        if self._is_rounding(found, [*history, trial.call]):
            exact = search.settle(trial.recipe._replace(style=Style.EXACT), 1)
            verdict.is_reordered = True
            if exact is None or not (
                found := _mismatch(exact, self._run_after(new, exact.call, False))
            ):
                verdict.is_approximate |= exact is None
                return None
            if not self._referee.refutes([*history, exact.call]):
                verdict.is_approximate = True
                return None
            trial, message = exact, found.message
        trial, message = shrink(search, trial, message, difference)
        return message, [*history, trial.call]

    def _is_rounding(self, found: Mismatch, calls: Sequence[Call]) -> bool:
        from dimopt.check.rounding import has_fast_math, may_round_differently

        names = {call.function for call in calls}
        ops = [op for name in names for op in self.before.reached(name)]
        if not found.is_of_values:
            return False
        is_free = has_fast_math(ops) or (found.may_be_rounding and may_round_differently(ops))
        return is_free and self._referee.is_close(calls)

    @cached_property
    def _referee(self) -> Referee:
        from dimopt.check.rounding import Referee

        return Referee(self.before, self.after, self.seed, self.effort)

    def _audit(
        self, program: Program, trials: Sequence[Trial], verdicts: dict[str, Verdict]
    ) -> None:
        from dimopt.check.facts import FactsAudit

        runner, audit = self._runner(program), FactsAudit(program.module)
        history: list[Call] = []
        for call, *_ in trials:
            verdict, audit.breach = verdicts.get(call.function), ""
            if verdict is None or verdict.difference or verdict.obstacle:
                continue
            history = [*history, call] if program.has_state else [call]
            if not isinstance(runner.attempt(call, observer=audit), RunError) and audit.breach:
                verdict.difference, verdict.calls = audit.breach, history


def _mismatch(trial: Trial, result: Result) -> Mismatch | None:
    if isinstance(result, Trap):
        return Mismatch(f"it traps only after: {spell_error(result)}")
    return None if isinstance(result, RunError) else mismatch(trial.outputs, result)
