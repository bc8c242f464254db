"""The check of one function: chooses its inputs one by one, and compares the modules on each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import add
from random import Random

from dimopt.check.changes import Changes
from dimopt.check.compare.comparator import Allowance, Comparator, format_error
from dimopt.check.compare.refinement import telling_elements
from dimopt.check.inputs.guidance import Goal, Guidance, Urgency
from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.shrinking import shorten_history, shrink_sizes
from dimopt.check.inputs.space import InputSpace
from dimopt.check.inputs.variables import FunctionInputs, Trial, is_parallel_loop, specialized_sizes
from dimopt.check.options import Effort
from dimopt.check.reach import Reach
from dimopt.check.run.calls import Call
from dimopt.check.run.grids import workgroup_counts
from dimopt.check.run.runner import Execution
from dimopt.check.states import States
from dimopt.check.verdicts import Counterexample, Coverage, Difference, Verdict, counted
from dimopt.dialects.check.ops import ExpectOp
from dimopt.interp import CannotRunError, FailedAssertion, LimitError, RunError, Trap
from dimopt.ir import Block

_MOST_MISSES = 3
_KEPT_ELEMENTS = 1 << 22
_KEPT_INPUTS = 64
_NOTES: dict[Allowance, str] = {
    "tolerance": "some floats differ within the given tolerance, by up to {:.3g}",
    "rounding": "some floats differ by up to {:.3g}, which runs in f64 show to be rounding",
    "approximate": "approximate: some floats differ by up to {:.3g}, which rounding can explain",
}


@dataclass
class Corpus:
    """What one check of a function learned, which spares the next check that work."""

    space: InputSpace | None = None
    trials: list[Trial] = field(default_factory=list)


class Campaign:
    """What the checks of the functions of two modules share."""

    def __init__(self, comparator: Comparator) -> None:
        self.comparator = comparator
        self.runners = self.before, self.after = comparator.before, comparator.after
        self.options = self.before.options
        self.reaches = [Reach(runner) for runner in self.runners]
        self.settled_goals: set[Goal] = set()
        self.states = States(self.before.program, self.after.program, self.options.seed)


class FunctionCheck:
    def __init__(self, campaign: Campaign, name: str, corpus: Corpus) -> None:
        self.name = name
        self.verdict = Verdict(name, campaign.before.program.entries[name].location)
        self.changes = Changes(*(runner.program.reached(name) for runner in campaign.runners))
        self.effort = campaign.options.effort
        self.corpus = Corpus()
        """For the check of the next module."""
        self._campaign = campaign
        self._comparator = campaign.comparator
        self._inherited = corpus
        self._fixed = specialized_sizes(campaign.after.program.entries[name])
        self._search: InputSearch | None = None
        self._guidance: Guidance | None = None
        self._allowances: dict[Allowance, float] = {}
        self._after_limits = self.effort
        self._too_large = 0

    def run(self, calls: Sequence[Call] = (), generates: bool = True) -> Iterator[None]:
        """Compares the modules on `calls` and then on inputs of its own, pausing after each."""
        try:
            if generates:
                self._start_search()
            errors = [self._try_given(call) for call in calls]
            if not generates and all(errors) and (error := errors[0]) and not self._is_over:
                self.verdict.doubt = _cannot_run_before(error, "the given input")
            if self._search and self._guidance:
                yield from self._explore(self._search, self._guidance, len(calls))
        except CannotRunError as error:
            self.verdict.doubt = error.reason

    def finish(self) -> Verdict:
        verdict = self.verdict
        if verdict.counterexample or not verdict.inputs:
            return verdict
        old, new = (reach.coverage(self.name) for reach in self._campaign.reaches)
        verdict.coverage = Coverage(*map(add, old, new))
        before = self._campaign.before.program.entries[self.name]
        if self._fixed.items() - specialized_sizes(before).items():
            sizes = ", ".join(f"{origin} is {size}" for origin, size in self._fixed.items())
            verdict.notes.append(f"only the sizes that it is specialized to were checked: {sizes}")
        verdict.notes += [_NOTES[kind].format(error) for kind, error in self._allowances.items()]
        if self._too_large:
            left_out = counted(self._too_large, "large input")
            verdict.notes.append(f"{left_out} took too long to run after, and had to be left out")
        if not verdict.doubt and (block := self._missed_block()):
            place = block.first.location if block.first else block.owner.location
            verdict.doubt = f"{place}: this code has changed, and no input made it run"
        return verdict

    def draw_after(self, previous: Call) -> None:
        """Tries one more input, on the globals that `previous` leaves."""
        if self._search and self._search.first and not self._is_over:
            self._try(self._search.draw(0, previous))

    @property
    def _is_over(self) -> bool:
        return bool(self.verdict.counterexample or self.verdict.doubt)

    # Choosing inputs.

    def _start_search(self) -> None:
        before, after = self._campaign.runners
        constants = self.changes.constants
        inputs = FunctionInputs(before.program, self.name, constants, self._fixed)
        space = self._inherited.space
        if space is None or space.variables != inputs.variables:
            seed = f"{before.options.seed} {self.name}".encode(errors="surrogateescape")
            space, self._inherited = InputSpace(inputs.variables, (), Random(seed)), Corpus()
        space.aim_at(constants.integers)
        grids = workgroup_counts(
            before.program.entries[self.name], after.program.entries[self.name]
        )
        may_race = any(map(is_parallel_loop, after.program.reached(self.name)))
        self._search = InputSearch(before, inputs, space, grids, may_race)
        self._guidance = Guidance(self._search, self.changes, self._campaign.settled_goals)
        self.corpus.space = space

    def _explore(self, search: InputSearch, guidance: Guidance, given: int) -> Iterator[None]:
        """The first few random inputs; those that changed code needs; then more of both kinds."""
        effort, comparator = self.effort, self._comparator
        draws: Iterator[bool] | None = self._draws(search, given)
        drawn, spent = given, {"draws": 0, "needed": 0, "optional": 0}
        while not self._is_over:
            start, activity = comparator.steps, None
            is_needy = drawn < effort.least_inputs * (1 if self.verdict.elements else 2)
            if not is_needy and spent["needed"] < effort.guided_work and self._needs_goal(guidance):
                activity = "needed"
                self._pursue(
                    search,
                    guidance,
                    search.limited_to(max(search.limits.max_steps, effort.guided_work // 4)),
                )
            elif draws and (is_needy or (drawn < effort.inputs and spent["draws"] < effort.work)):
                activity, drawn = "draws", drawn + 1
                draws = draws if next(draws, False) else None
                drawn = drawn if draws else max(drawn, 2 * effort.least_inputs)
            elif spent["optional"] < effort.work and guidance.has_goal(Urgency.UNCHANGED):
                activity = "optional"
                self._pursue(search, guidance, search.limits)
            else:
                break
            spent[activity] += comparator.steps - start
            yield
        guidance.was_cut_short |= spent["needed"] >= effort.guided_work
        if not search.first and search.error and not self._is_over:
            self.verdict.doubt = _cannot_run_before(search.error, "every input that was tried")

    def _draws(self, search: InputSearch, turn: int) -> Iterator[bool]:
        """Tries one input at each step: first those of the last check, and then random ones."""
        states, before = self._campaign.states, self._campaign.before
        for trial in self._inherited.trials:
            if not before.execution(trial.call, search.limits).error:
                search.accept(trial)
                self._try(trial)
                turn += 1
                yield True
        varies = bool(search.inputs.data) or states.are_kept
        seen: set[frozenset[object]] = set()
        while search.first or turn < _MOST_MISSES:
            drawn = search.draw(turn, states.choose(turn))
            numbers: frozenset[object] = frozenset(
                drawn.spec.numbers.items() if drawn and drawn.spec else ()
            )
            self._try(drawn if varies or numbers not in seen else None)
            seen.update([numbers] if drawn else [])
            turn += 1
            if not (varies or search.space.variables) or not (
                search.first or isinstance(search.error, Trap)
            ):
                return
            yield True

    def _needs_goal(self, guidance: Guidance) -> bool:
        if guidance.has_goal(Urgency.CONTROL_FLOW):
            return True
        return guidance.has_goal(Urgency.CHANGED) and self._missed_block() is not None

    def _pursue(self, search: InputSearch, guidance: Guidance, limits: Effort) -> None:
        if spec := guidance.pursue_goal(limits):
            search.error = None
            trial = search.settle(spec, 1, limits)
            if trial is None and not isinstance(search.error, LimitError):
                trial = search.settle(spec, self.effort.attempts // 12, limits)
            guidance.was_cut_short |= isinstance(search.error, LimitError)
            self._try(trial, limits)

    def _missed_block(self) -> Block | None:
        """Changed code that has not run, though for all that is known some input may run it."""
        reaches = self._campaign.reaches
        if self._guidance is None:
            return None
        for reach in reaches[1:] if self._fixed else reaches[::-1]:
            for block in reach.missed_blocks(self.name, self.changes):
                is_exhausted = all(map(self._guidance.has_exhausted, reach.deciders(block)))
                if not is_exhausted and not reach.is_dead(block):
                    return block
        return None

    # Comparing.

    def _try_given(self, call: Call) -> RunError | None:
        error = self._campaign.before.execution(call).error
        if error is None and self._search:
            self._search.accept(Trial(call))
        if error is None or isinstance(error, FailedAssertion):
            self._try(Trial(call))
        return error

    def _try(self, trial: Trial | None, limits: Effort | None = None) -> None:
        """Compares on `trial`, and then on the inputs that failed an assertion on the way to it."""
        failing = self._search.failing if self._search else []
        for each in [*filter(None, [trial]), *failing]:
            if not self._is_over:
                self._compare(each, limits)
        failing.clear()

    def _compare(self, trial: Trial, limits: Effort | None) -> None:
        call, campaign, verdict = trial.call, self._campaign, self.verdict
        executions = campaign.before.execution(call), self._run_after(trial, limits)
        old, new = executions
        if new.error and not isinstance(new.error, Trap):
            return
        verdict.inputs += 1
        comparison = self._comparator.compare(call)
        campaign.options.on_input()
        if comparison.difference:
            verdict.counterexample = self._counterexample(trial, comparison.difference)
            return
        if kind := comparison.allowance:
            self._allowances[kind] = max(self._allowances.get(kind, 0), comparison.error)
        for runner, reach, execution in zip(
            campaign.runners, campaign.reaches, executions, strict=True
        ):
            assert execution.coverage
            reach.add(execution.coverage)
            if self._guidance and trial.spec and not old.error:
                self._guidance.record(trial.spec, runner, execution.coverage)
        if not old.error:
            count = self._elements(call, old)
            verdict.elements += count
            campaign.states.add(call, count)
            self._keep(trial)

    def _run_after(self, trial: Trial, limits: Effort | None) -> Execution:
        """If it cannot run to its end, that is a doubt, unless the input is only too large."""
        after, first = self._campaign.after, self._search and self._search.first
        is_large = bool(self._search and self._search.is_large(trial))
        steps = max(self._after_limits.max_steps, limits.max_steps if limits else 0)
        execution = after.execution(
            trial.call, self.effort._replace(max_steps=steps) if is_large else None
        )
        error = execution.error
        if is_large and isinstance(error, LimitError):
            self._too_large += 1
        elif error and not isinstance(error, Trap):
            self.verdict.doubt = f"after, it cannot be run to its end: {format_error(error)}"
        elif self._search and trial is first:
            self._after_limits = self._search.limited_to(
                max(4 * self.effort.work, 16 * execution.steps)
            )
        return execution

    def _elements(self, call: Call, execution: Execution) -> int:
        count = telling_elements(execution.outputs.values())
        if not execution.outputs:  # A program that checks itself has compared something by ending.
            reached = self._campaign.after.program.reached(self.name)
            count = sum(isinstance(op, ExpectOp) for op in reached)
        count = count if call.written is None else min(count, call.written)
        return count or len(execution.printed.split())

    def _keep(self, trial: Trial) -> None:
        trials = self.corpus.trials
        size = sum(each.call.size for each in (*trials, trial))
        if not trials or (len(trials) < _KEPT_INPUTS and size < _KEPT_ELEMENTS):
            trials.append(trial)

    def _counterexample(self, trial: Trial, difference: Difference) -> Counterexample:
        comparator, found = self._comparator, {trial.call: difference}
        if not self._campaign.options.explains:
            return Counterexample(difference, trial.call.history)

        def differs(call: Call) -> bool:
            old, new = (
                runner.execution(call, self._after_limits) for runner in self._campaign.runners
            )
            has_run = not old.error and (not new.error or isinstance(new.error, Trap))
            if has_run and (smaller := comparator.compare(call).difference):
                found[call] = smaller
            return call in found

        if self._search and difference.kind != "assertion":
            last_step = comparator.steps + self.effort.work + 10_000
            trial = shrink_sizes(self._search, trial, differs, lambda: comparator.steps < last_step)
        call = shorten_history(trial.call, differs)
        from dimopt.check.compare.culprit import find_culprit

        culprit = find_culprit(comparator, call, found[call], self.changes)
        return Counterexample(found[call], call.history, culprit)


def _cannot_run_before(error: RunError, inputs: str) -> str:
    if isinstance(error, Trap):
        return f"before, it traps on {inputs}: {format_error(error)}"
    return f"before, it cannot be run to its end: {format_error(error)}"
