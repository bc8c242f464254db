"""`--check-each`: compares the module before and after every pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.check.options import CheckOptions
from dimopt.check.progress import Progress
from dimopt.check.sequence import SequenceChecker
from dimopt.check.verdicts import Verdict
from dimopt.ir import Diagnostic, DimoptError, Operation
from dimopt.passes.base import Context
from dimopt.passes.manager import PassInstrumentation
from dimopt.passes.pipeline import Step


class CheckEach(PassInstrumentation):
    """Raises an error at the first pass that differs, and warns of what could not be checked."""

    def __init__(
        self,
        context: Context,
        options: CheckOptions,
        reproducer: str | None = None,
        parameters: Sequence[str] = (),
    ) -> None:
        self._context = context
        self._progress = Progress()
        self._options = options._replace(on_input=self._progress.tick)
        self._reproducer = reproducer
        self._parameters = parameters
        self._checker: SequenceChecker | None = None
        self._warned: set[str] = set()
        self.verdicts: list[Verdict] = []
        """Those on the functions that the last pass changed."""

    def before(self, step: Step, root: Operation) -> None:
        self.verdicts = []
        if not step.action.keeps_meaning:
            self._checker = None
        elif self._checker is None:
            self._checker = SequenceChecker(root.clone(), self._options)

    def after(self, step: Step, root: Operation) -> None:
        if self._checker is None:
            return
        with self._progress.showing(f"checking {step.name}"):
            self.verdicts = self._checker.check(root.clone())
        for verdict in sorted(self.verdicts, key=lambda each: each.outcome != "differs"):
            self._context.statistics[f"check-{verdict.outcome}"] += 1
            if verdict.counterexample:
                raise self._error(step, self._checker, verdict)
            if verdict.outcome == "inconclusive" and verdict.function not in self._warned:
                self._warned.add(verdict.function)
                message = f"the check of '{step.name}' on @{verdict.function} is inconclusive"
                self._context.emit(
                    Diagnostic("warning", verdict.location, f"{message}: {verdict.reason}")
                )
        self._checker.advance()

    def _error(self, step: Step, checker: SequenceChecker, verdict: Verdict) -> DimoptError:
        found = verdict.counterexample
        assert found
        lines = [f"@{verdict.function} differs after the pass '{step.name}': {verdict.reason}"]
        lines += found.input_lines()
        if self._reproducer and found.calls:
            from dimopt.check.reproducer import save_reproducer

            programs = checker.reference.program, checker.candidate.program
            lines += save_reproducer(
                self._reproducer, *programs, found.calls, self._options.seed, self._parameters
            )
        error = DimoptError(verdict.location, "\n  ".join(lines))
        if found.culprit:
            op = found.culprit.op
            error.with_note(
                op.location, f"the first op that goes wrong is a '{op.name}' made from this"
            )
        return error
