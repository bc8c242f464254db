"""Holds a module to the trials of the one before it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from dimopt.check.effort import ORDINARY, Effort
from dimopt.check.inquiry import Inquiry, mismatch_of, run_after
from dimopt.check.narrowing import narrowing_guard
from dimopt.check.program import Program
from dimopt.check.refinement import telling_elements
from dimopt.check.rounding import Referee
from dimopt.check.runner import Call, Observer, Result, Runner
from dimopt.check.search import Trial
from dimopt.check.trials import Trials, spell_error
from dimopt.check.verdicts import Verdict
from dimopt.interp import RunError, Trap
from dimopt.ir import Attribute, Operation

_USUAL_TILE = 32
_WORKGROUP = "hal.interface.workgroup."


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

    @cached_property
    def guard(self) -> Observer | None:
        return narrowing_guard(self.before, self.after)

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
        trials.runner.guard = self.guard
        trials.draw({name: self.landmarks(name) for name in names}, self.tick)

    def landmarks(self, name: str) -> list[int]:
        """Those that the change brought in come first: a tile size is one."""
        old = self.before.landmarks(name)
        return sorted(self.after.landmarks(name) - old, reverse=True) + sorted(
            old, key=lambda number: (number > _USUAL_TILE, -number)
        )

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
                name, self.before.entries[name].location, obstacle=self._obstacle(trials, name)
            )
            for name in names
        }
        runner, has_state = self._runner(self.after), self.before.has_state or self.after.has_state
        history: list[Call] = []
        setters: dict[Attribute, set[str]] = {}
        for position, trial in enumerate(trials.drawn):
            verdict = verdicts.get(trial.call.function)
            if verdict is None or verdict.obstacle or (verdict.difference and not has_state):
                continue
            result = run_after(runner, trial.call)
            self.tick()
            if not verdict.difference:  # Or else it is run only to keep the globals in step.
                self._compare(verdict, trial, result, history, trials)
            if not (verdict.difference or isinstance(result, RunError)):
                count = self._elements(trial)
                verdict.elements += count
                if has_state:
                    self._credit_setters(trial, count, setters, verdicts)
                trials.drawn[position] = trial._replace(outputs=result)
            if has_state:
                history.append(trial.call)
                if isinstance(result, RunError):
                    self._abandon(verdicts.values(), verdict)
        for verdict in verdicts.values():
            for call in verdict.calls[:-1]:
                reason = f"@{verdict.function} differs after a call of it"
                verdicts[call.function].obstacle = reason
        if self.check_facts:
            for program in (self.before, self.after):
                self._audit(program, trials.drawn, verdicts)
        return [*verdicts.values()]

    def _compare(
        self, verdict: Verdict, trial: Trial, result: Result, history: list[Call], trials: Trials
    ) -> None:
        if isinstance(result, RunError) and not isinstance(result, Trap):
            verdict.obstacle = f"after, it cannot be run to its end: {spell_error(result)}"
            trials.obstacles[verdict.function] = verdict.obstacle
            return
        verdict.inputs += 1
        if found := mismatch_of(trial, result):
            inquiry = Inquiry(self._referee, history, trials.searches.get(verdict.function))
            inquiry.decide(verdict, trial, found)

    def _obstacle(self, trials: Trials, name: str) -> str:
        reads_id = [each.mentions(name, _WORKGROUP + "id") for each in (self.before, self.after)]
        if reads_id == [False, True] and not self.after.mentions(name, _WORKGROUP + "count"):
            return "after, it is spread over a grid of workgroups whose size is not known"
        return trials.obstacles.get(name, "")

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.before, self.after, self.seed, self.effort)

    def _runner(self, program: Program) -> Runner:
        return Runner(program, self.seed, self.effort)

    def _credit_setters(
        self,
        trial: Trial,
        count: int,
        setters: dict[Attribute, set[str]],
        verdicts: dict[str, Verdict],
    ) -> None:
        """What a function with no outputs stores is compared when a later call reads it."""
        name = trial.call.function
        symbols = self.before.globals_of(name)
        for setter in {each for symbol in symbols for each in setters.get(symbol, ())}:
            verdicts[setter].elements += count
        for symbol in () if trial.outputs else symbols:
            setters.setdefault(symbol, set()).add(name)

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
