"""What `dimopt` can record about its passes: dumps, timings and the reproducer of a crash."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

from dimopt.cli import common
from dimopt.files import new_file
from dimopt.ir import Operation, Source
from dimopt.passes.base import Context, Pass, words
from dimopt.passes.manager import Observer
from dimopt.passes.pipeline import Step
from dimopt.passes.table import find_pass
from dimopt.syntax import PrintOptions, print_op
from dimopt.syntax.source import SPLIT_MARKER

if TYPE_CHECKING:
    from dimopt.check import Verdict
    from dimopt.report.page import Page


def _passes_named(lists: Sequence[str] | None) -> tuple[type[Pass], ...]:
    if lists is None:
        return (Pass,)
    return tuple(find_pass(name) for listed in lists for name in words(listed))


class Dumper(Observer):
    """Prints the module around the named passes; None names them all."""

    def __init__(
        self, options: PrintOptions, before: Sequence[str] | None, after: Sequence[str] | None
    ) -> None:
        self.options = options
        self.passes = {"Before": _passes_named(before), "After": _passes_named(after)}

    def before(self, step: Step, root: Operation) -> None:
        self._dump("Before", step, root)

    def after(self, step: Step, root: Operation) -> None:
        self._dump("After", step, root)

    def _dump(self, when: str, step: Step, root: Operation) -> None:
        if isinstance(step.action, self.passes[when]):
            title = f"IR Dump {when} {type(step.action).__name__} ({step.name})"
            common.report(f"{SPLIT_MARKER}// {title} //----- //\n{print_op(root, self.options)}")


class Stopwatch(Observer):
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._started = 0.0

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        self._started = perf_counter()
        yield
        self._stop(stage)

    def before(self, step: Step, root: Operation) -> None:
        self._started = perf_counter()

    def after(self, step: Step, root: Operation) -> None:
        self._stop(step.name)

    def _stop(self, stage: str) -> None:
        self.seconds[stage] = self.seconds.get(stage, 0) + perf_counter() - self._started

    def table(self) -> str:
        total = sum(self.seconds.values())
        rows = [
            f"  {seconds:8.4f} ({seconds / (total or 1):6.1%})  {stage}"
            for stage, seconds in (*self.seconds.items(), ("Total", total))
        ]
        return "\n".join(["Execution time report, in seconds; a pass includes its verifier", *rows])


class PageRecorder(Observer):
    """Adds each pass that has something to run on to the page of `--report`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._step: Step | None = None
        self._started = 0.0
        self._seconds: float | None = None

    def before(self, step: Step, root: Operation) -> None:
        self._step, self._seconds, self._started = step, None, perf_counter()

    def after(self, step: Step, root: Operation) -> None:
        self._seconds = perf_counter() - self._started

    def finish(self, root: Operation, context: Context, verdicts: Sequence[Verdict]) -> None:
        """Call it once the pass has been checked, or has failed."""
        if self._step:
            self._page.add_stage(
                str(self._step),
                None if self._seconds is None else root,
                seconds=self._seconds,
                verdicts=verdicts,
                remarks=context.explanations,
            )
        self._step = None


def save_crash_reproducer(folder: str | None, source: Source, steps: Sequence[Step]) -> str:
    """Returns what to tell the user."""
    if folder is None:
        return "Add --reproducer=DIR to save both as one file."
    text = f"// RUN: dimopt %s --pass-pipeline='{','.join(map(str, steps))}'\n{source.text}"
    path = new_file(folder, "crash.mlir", text.encode("utf-8", "surrogateescape"))
    return f"Both are saved in {path}."
