"""Times whole processes."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from typing import NamedTuple

Command = Sequence[object]
Job = Sequence[Command]
"""Commands that run one after another and are timed together."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class CommandFailed(Exception):
    pass


def _cost(command: Command) -> Cost:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        if status:
            errors.seek(0)
            raise CommandFailed(f"{' '.join(words)} failed:\n{errors.read(1000)}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def best_costs(jobs: Sequence[Job], rounds: int) -> list[Cost]:
    """Each job's best time. They take turns, so that a slow spell of the machine hits them all."""
    results: list[list[Cost]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, costs in zip(jobs, results, strict=True):
            parts = [_cost(command) for command in job]
            costs.append(Cost(sum(p.seconds for p in parts), max(p.megabytes for p in parts)))
    return [min(costs) for costs in results]
