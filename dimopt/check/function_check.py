"""The check of one function: compares the two modules on each of its inputs, up to a verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import add
from random import Random

from dimopt.check.changes import Changes
from dimopt.check.compare.comparator import Allowance, Comparator, format_error
from dimopt.check.compare.refinement import telling_elements
from dimopt.check.explanation import ErrorSizes, explain
from dimopt.check.inputs.explorer import Explorer
from dimopt.check.inputs.guidance import Goal, Guidance
from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.settings import RunSettings
from dimopt.check.inputs.space import InputSpace
from dimopt.check.inputs.states import States
from dimopt.check.inputs.variables import FunctionInputs, Trial, specialized_sizes
from dimopt.check.options import Effort
from dimopt.check.reach import Reach
from dimopt.check.run.calls import Call
from dimopt.check.run.runner import Execution
from dimopt.check.verdicts import Counterexample, Coverage, Difference, Verdict, counted
from dimopt.dialects.check.ops import ExpectOp
from dimopt.interp import CannotRunError, FailedAssertion, LimitError, RunError, Trap
from dimopt.ir import Block

_KEPT_ELEMENTS = 1 << 22
_KEPT_INPUTS = 64
_NOTES: dict[Allowance, str] = {
    "tolerance": "some floats differ, but by no more than the given tolerance",
    "rounding": "some floats differ, but runs in f64 show that they are only rounded differently",
    "approximate": "approximate: some floats differ, by no more than rounding can explain",
}


@dataclass
class Corpus:
    """What one check of a function has learned, which spares the next check that work."""

    space: InputSpace | None = None
    trials: list[Trial] = field(default_factory=list)
    dead_blocks: int = 0
    """How many blocks never ran, and were taken to be the dead code of an earlier module."""

    def keep(self, trial: Trial) -> None:
        size = sum(each.call.size for each in (*self.trials, trial))
        if not self.trials or (len(self.trials) < _KEPT_INPUTS and size < _KEPT_ELEMENTS):
            self.trials.append(trial)


class Campaign:
    """What the checks of all the functions of two modules share."""

    def __init__(self, comparator: Comparator) -> None:
        self.comparator = comparator
        self.runners = self.before, self.after = comparator.before, comparator.after
        self.programs = self.before.program, self.after.program
        self.options = self.before.options
        self.reaches = [Reach(runner) for runner in self.runners]
        self.settled_goals: set[Goal] = set()
        self.states = States(*self.programs, self.options.seed)


class FunctionCheck:
    def __init__(self, campaign: Campaign, name: str) -> None:
        before, after = campaign.programs
        self.name = name
        self.verdict = Verdict(name, before.entries[name].location)
        self.corpus = Corpus()
        """For the check of the next module."""
        self._campaign = campaign
        self._changes = Changes(before, after, name)
        self._fixed = specialized_sizes(after.entries[name])
        self._explorer: Explorer | None = None
        self._allowances: set[Allowance] = set()
        self._first_cost = 0
        """The steps that the second module took on the first input."""
        self._too_large = 0
        self._earlier_dead_blocks = 0

    def on_generated_inputs(self, earlier: Corpus, effort: Effort) -> Iterator[None]:
        """Pauses after each input, so that the checks of other functions can take turns with it."""
        try:
            explorer = self._explorer = self._new_explorer(earlier)
        except CannotRunError as error:
            self.verdict.doubt = error.reason
            return
        reusable = earlier.trials if earlier.space in (None, explorer.search.space) else []
        yield from self._compare_each(explorer.trials(reusable, effort, self))
        if not explorer.search.first and explorer.search.error and not self._is_over:
            self._give_up(explorer.search.error, "every input that was tried")

    def on_calls(self, calls: Sequence[Call]) -> Iterator[None]:
        errors = {call: self._campaign.before.execution(call).error for call in calls}
        defined = [x for x in calls if not errors[x] or isinstance(errors[x], FailedAssertion)]
        yield from self._compare_each(map(Trial, defined))
        if all(errors.values()) and (error := errors[calls[0]]) and not self._is_over:
            self._give_up(error, "the given input")

    def after_call(self, previous: Call) -> Iterator[None]:
        """On one more input, with the globals that `previous` leaves."""
        if (explorer := self._explorer) and explorer.search.first and not self._is_over:
            yield from self._compare_each(explorer.with_refused(explorer.search.draw(0, previous)))

    def finish(self) -> Verdict:
        verdict = self.verdict
        if verdict.counterexample or not verdict.inputs:
            return verdict
        old, new = (reach.coverage(self.name) for reach in self._campaign.reaches)
        verdict.coverage = Coverage(*map(add, old, new))
        self.corpus.dead_blocks = self._carried_dead_blocks()
        verdict.notes += self._notes()
        if not verdict.doubt and (block := self._missed_block()):
            place = block.first.location if block.first else block.owner.location
            if self._explorer:
                verdict.doubt = f"{place}: this code has changed, and no input made it run"
            else:
                verdict.notes.append(f"{place}: the given input does not run this changed code")
        return verdict

    @property
    def steps(self) -> int:
        return self._campaign.comparator.steps

    @property
    def has_compared_anything(self) -> bool:
        return self.verdict.elements > 0

    @property
    def has_missed_code(self) -> bool:
        return self._missed_block() is not None

    @property
    def _is_over(self) -> bool:
        return bool(self.verdict.counterexample or self.verdict.doubt)

    def _give_up(self, error: RunError, inputs: str) -> None:
        what = f"traps on {inputs}" if isinstance(error, Trap) else "cannot be run to its end"
        self.verdict.doubt = f"before, it {what}: {format_error(error)}"
        self.verdict.before_error = error

    def _new_explorer(self, earlier: Corpus) -> Explorer:
        campaign, constants = self._campaign, self._changes.constants
        inputs = FunctionInputs(campaign.before.program, self.name, constants, self._fixed)
        space = earlier.space
        if space is None or space.variables != inputs.variables:
            seed = f"{campaign.options.seed} {self.name}".encode(errors="surrogateescape")
            is_frugal = campaign.options.effort.least_inputs == 1
            space = InputSpace(inputs.variables, Random(seed), is_frugal)
        space.aim_at(constants.integers)
        self.corpus.space, self._earlier_dead_blocks = space, earlier.dead_blocks
        search = InputSearch(
            campaign.before, inputs, space, RunSettings(*campaign.programs, self.name)
        )
        guidance = Guidance(search, self._changes, campaign.settled_goals)
        return Explorer(search, guidance, campaign.states)

    def _compare_each(self, trials: Iterable[Trial]) -> Iterator[None]:
        remaining = iter(trials)
        for trial in remaining:
            if difference := self._compare(trial):
                self._report(trial, difference, remaining)
            if self._is_over:
                return
            yield

    def _compare(self, trial: Trial) -> Difference | None:
        call, campaign = trial.call, self._campaign
        old = campaign.before.execution(call)
        if old.error and campaign.options.allows_dropped_assertions:
            return None
        new = self._run_after(trial)
        if new.error and not isinstance(new.error, Trap):
            return None
        self.verdict.inputs += 1
        difference, allowance = campaign.comparator.compare(call)
        campaign.options.on_input()
        if difference:
            return difference
        self._allowances.update(filter(None, [allowance]))
        for runner, reach, run in zip(campaign.runners, campaign.reaches, (old, new), strict=True):
            assert run.coverage
            reach.add(run.coverage)
            if self._explorer and trial.spec and not old.error:
                self._explorer.guidance.record(trial.spec, runner, run.coverage)
        if not old.error:
            count = self._count_elements(call, old)
            self.verdict.elements += count
            campaign.states.add(call, count)
            self.corpus.keep(trial)
        return None

    def _run_after(self, trial: Trial) -> Execution:
        """If it cannot run to its end, that is a doubt, unless the size of the input explains it.

        A loop nest that is lowered to scalar loops takes many more steps than it did as one op.
        """
        limits = self._after_limits
        growth = self._explorer.search.growth(trial) if self._explorer else 1
        is_large = growth > 1 and 4 * self._first_cost * growth**2 > limits.max_steps
        execution = self._campaign.after.execution(trial.call, limits if is_large else None)
        error = execution.error
        if is_large and isinstance(error, LimitError):
            self._too_large += 1
        elif error and not isinstance(error, Trap):
            self.verdict.doubt = f"after, it cannot be run to its end: {format_error(error)}"
        elif not error:
            self._first_cost = self._first_cost or execution.steps
        return execution

    @property
    def _after_limits(self) -> Effort:
        effort = self._campaign.options.effort
        steps = max(effort.guided_work // 4, 16 * self._first_cost)
        return (
            effort._replace(max_steps=min(steps, effort.max_steps)) if self._first_cost else effort
        )

    def _count_elements(self, call: Call, execution: Execution) -> int:
        count = telling_elements(execution.outputs.values())
        if not execution.outputs:  # A program that checks itself has compared something by ending.
            count = sum(
                isinstance(op, ExpectOp) for op in self._campaign.programs[1].reached(self.name)
            )
        count = count if call.written is None else min(count, call.written)
        return count or len(execution.printed.split())

    def _report(self, trial: Trial, difference: Difference, more: Iterator[Trial]) -> None:
        """A small error is followed up on `more` inputs, so that the worst one is shown."""
        campaign, verdict = self._campaign, self.verdict
        if difference.kind == "assertion":
            verdict.notes.append("if that is intended, give --allow-dropped-assertions")
        if not campaign.options.explains:
            verdict.counterexample = Counterexample(difference, trial.call.history)
            return
        search = self._explorer.search if self._explorer else None
        if (sizes := ErrorSizes.of(difference)) and sizes.may_be_deliberate:
            number, last_step = verdict.inputs, self.steps + campaign.options.effort.work // 2
            while self.steps < last_step and not verdict.doubt and (other := next(more, None)):
                if (found := self._compare(other)) and (more_sizes := ErrorSizes.of(found)):
                    if more_sizes.absolute > sizes.absolute:
                        trial, difference, number = other, found, verdict.inputs
                    sizes = ErrorSizes(*map(max, sizes, more_sizes))
            verdict.notes.append(
                f"the largest error on {counted(verdict.inputs, 'input')} is {sizes}"
            )
            verdict.inputs, search = number, None  # Shrinking would lose the worst element.
        verdict.counterexample = explain(
            trial, difference, campaign.comparator, self._changes, search, self._after_limits
        )

    def _missed_block(self) -> Block | None:
        """Changed code that has not run, though for all that is known some input may run it."""
        old, new = self._campaign.reaches
        if self._carried_dead_blocks():
            return None
        for reach in [new] if self._fixed else [new, old]:
            for block in reach.missed_blocks(self.name, self._changes):
                guidance, deciders = (
                    self._explorer and self._explorer.guidance,
                    reach.deciders(block),
                )
                is_exhausted = guidance and all(map(guidance.has_exhausted, deciders))
                if not is_exhausted and not reach.is_dead(block):
                    return block
        return None

    def _carried_dead_blocks(self) -> int:
        """How many blocks have not run, if the first module's dead code accounts for them all."""
        if not self._campaign.options.carries_dead_code:
            return 0
        old, new = self._campaign.reaches
        before, after = ({*reach.unentered_blocks(self.name)} for reach in (old, new))
        if not 0 < len(after) <= len(before):
            return 0
        is_dead = len(before) <= self._earlier_dead_blocks or all(map(old.is_dead, before))
        return len(after) if is_dead else 0

    def _notes(self) -> Iterator[str]:
        known = specialized_sizes(self._campaign.programs[0].entries[self.name])
        if self._fixed.items() - known.items():
            sizes = ", ".join(f"{origin} is {size}" for origin, size in self._fixed.items())
            yield f"only the sizes that it is specialized to were checked: {sizes}"
        yield from (note for kind, note in _NOTES.items() if kind in self._allowances)
        if count := self.corpus.dead_blocks:
            yield f"{counted(count, 'block')} never ran, like the dead code of an earlier module"
        if self._too_large:
            yield f"{counted(self._too_large, 'large input')} took the second module too long"
