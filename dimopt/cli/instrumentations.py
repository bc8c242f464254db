"""What `dimopt` can record about its passes, besides dumps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

from dimopt.ir import Operation
from dimopt.passes.base import Context
from dimopt.passes.manager import PassInstrumentation
from dimopt.passes.pipeline import Step

if TYPE_CHECKING:
    from dimopt.check import Verdict
    from dimopt.report.page import Page


class Stopwatch(PassInstrumentation):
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


class PageRecorder(PassInstrumentation):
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


class Statistics:
    """How often each pass made each kind of rewrite, over all the chunks of a file."""

    def __init__(self) -> None:
        self.counts: dict[str, Counter[str]] = {}

    def add(self, step: Step, counts: Counter[str]) -> None:
        self.counts.setdefault(step.name, Counter()).update(counts)

    def table(self) -> str:
        rule = f"==={'-' * 73}==="
        lines = [rule, "... Pass statistics report ...".center(len(rule)).rstrip(), rule]
        for name, counts in self.counts.items():
            width = len(str(max(counts.values(), default=0)))
            lines += [name, *(f"  (S) {n:{width}} {kind}" for kind, n in sorted(counts.items()))]
        return "\n".join(lines)
