"""Runs batches of seeds over several processes, with a progress bar, and adds up what they find."""

from __future__ import annotations

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from multiprocessing import Pool
from typing import NamedTuple

from tqdm import tqdm


class Finding(NamedTuple):
    kind: str
    """The same for all the seeds that probably hit the same fault."""
    seed: int
    text: str
    """The input that shows it."""
    detail: str = ""


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)

    def add(self, other: Tally) -> None:
        self.counts.update(other.counts)
        self.findings += other.findings

    def by_kind(self) -> dict[str, list[Finding]]:
        """The findings of each kind, shortest input first."""
        groups: dict[str, list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda each: (len(each.text), each.seed)):
            groups.setdefault(finding.kind, []).append(finding)
        return groups


class TooSlow(BaseException):
    """Not an `Exception`, so that the code under test does not report it as its own crash."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises `TooSlow` after this much CPU time, which a busy machine does not stretch."""

    def interrupt(*_: object) -> None:
        raise TooSlow

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def run_campaign(
    work: Callable[[range], Tally],
    seeds: range,
    *,
    jobs: int,
    batch: int,
    unit: str,
    announces: bool = False,
) -> Tally:
    """Calls `work`, which must pickle, on each batch. Ctrl-C gives what has been found so far.

    If it `announces`, each finding is also named as soon as its batch is done.
    """
    batches = [seeds[start : start + batch] for start in range(0, len(seeds), batch)]
    total = Tally()
    with ExitStack() as stack:
        tallies: Iterator[Tally] = map(work, batches)
        if jobs > 1:
            pool = Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))
            tallies = stack.enter_context(pool).imap(work, batches)
        bar = stack.enter_context(tqdm(total=len(seeds), unit=f" {unit}", disable=None))
        try:
            for done, tally in zip(batches, tallies, strict=True):
                total.add(tally)
                for finding in tally.findings if announces else ():
                    bar.write(f"seed {finding.seed}: {finding.kind}", sys.stderr)
                bar.set_postfix(found=len(total.findings), refresh=False)
                bar.update(len(done))
        except KeyboardInterrupt:
            bar.write("interrupted")
    return total
