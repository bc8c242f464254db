"""`--check-each`: compares the module before and after every pass."""

from __future__ import annotations

from dimopt.check.checker import Checker
from dimopt.check.effort import ORDINARY
from dimopt.check.program import Program
from dimopt.check.progress import progress
from dimopt.check.trials import Trials
from dimopt.check.verdicts import Verdict
from dimopt.ir import Diagnostic, DimoptError, Operation
from dimopt.passes.base import Context
from dimopt.passes.manager import Observer
from dimopt.passes.pipeline import Step


class CheckEach(Observer):
    """A function is run only when a pass changes it. Its inputs and outputs serve the next pass."""

    def __init__(
        self, context: Context, seed: int, check_facts: bool, reproducer: str | None
    ) -> None:
        self.context = context
        self.seed = seed
        self.check_facts = check_facts
        self.reproducer = reproducer
        self._previous: Program | None = None
        self._trials: Trials | None = None
        self._warned: set[str] = set()

    def before(self, step: Step, root: Operation) -> None:
        if not step.action.keeps_meaning:
            self._previous = self._trials = None
        elif self._previous is None:
            self._previous = Program(root.clone())

    def after(self, step: Step, root: Operation) -> None:
        if self._previous is None:
            return
        before, after = self._previous, Program(root.clone())
        with progress(f"checking {step.name}") as tick:
            checker = Checker(before, after, self.seed, ORDINARY, self.check_facts, tick)
            verdicts = checker.lost() + self._judge(checker)
        self._previous = after
        for verdict in sorted(verdicts, key=lambda each: not each.difference):
            self.context.statistics[f"check-{verdict.outcome}"] += 1
            if verdict.difference:
                raise self._error(step, checker, verdict)
            if verdict.outcome == "inconclusive" and verdict.function not in self._warned:
                self._warned.add(verdict.function)
                message = f"the check of '{step.name}' on @{verdict.function} is inconclusive"
                warning = Diagnostic("warning", verdict.location, f"{message}: {verdict.reason}")
                self.context.emit(warning)

    def _judge(self, checker: Checker) -> list[Verdict]:
        before, after = checker.before, checker.after
        is_first_audit = self.check_facts and self._trials is None
        names = [
            name
            for name in checker.common
            if is_first_audit or before.fingerprint(name) != after.fingerprint(name)
        ]
        if not names:
            return []
        trials = self._trials or checker.new_trials()
        stale = {name for name in names if not _serves(trials, checker, name)}
        if before.has_state and (
            stale or checker.guard or len(checker.common) < len(before.entries)
        ):
            trials, stale = checker.new_trials(), {*names}  # The calls go together.
        trials.discard(stale)
        checker.draw(trials, [name for name in names if name in stale])
        self._trials = trials
        return checker.judge(trials, names)

    def _error(self, step: Step, checker: Checker, verdict: Verdict) -> DimoptError:
        lines = [f"@{verdict.function} differs after the pass '{step.name}': {verdict.difference}"]
        lines += verdict.spell_inputs()
        if self.reproducer and verdict.calls:
            from dimopt.check.reproducer import save_reproducer

            lines += save_reproducer(
                self.reproducer, checker.before, checker.after, verdict, self.seed
            )
        return DimoptError(verdict.location, "\n  ".join(lines))


def _serves(trials: Trials, checker: Checker, name: str) -> bool:
    """Whether its inputs will do: not if the pass brought in a tile size that they may all miss."""
    search = trials.searches.get(name)
    if search is None:
        return name in trials.obstacles
    space = search.space
    is_free = any(space.is_size(each) and space.step(each) == 1 for each in space.groups)
    new = {number for number in checker.after.landmarks(name) if number > 2} - {*space.landmarks}
    return not (is_free and new)
