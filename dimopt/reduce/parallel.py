"""Calls a function on several items at once, each in a forked process of its own."""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import islice
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class _Job(Generic[R]):
    """Forking spares the child reading the module again, and lets it be stopped at any time."""

    def __init__(self, work: Callable[[], R]) -> None:
        context = multiprocessing.get_context("fork")
        self._answers, self._sender = context.Pipe(duplex=False)
        self._process = context.Process(target=self._run, args=(work,), daemon=True)
        self._start = monotonic()
        self._process.start()
        self._sender.close()

    def _run(self, work: Callable[[], R]) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C does.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that its commands are ended too.
        self._sender.send(work())

    def result(self, time_limit: float | None) -> R | None:
        """None if the process died, or has not answered that many seconds after its start."""
        left = None if time_limit is None else max(self._start + time_limit - monotonic(), 0)
        if not self._answers.poll(left):
            return None
        try:
            answer: R = self._answers.recv()
        except EOFError:
            return None
        return answer

    def stop(self) -> None:
        self._process.terminate()
        self._process.join()
        self._answers.close()


def map_ahead(
    function: Callable[[T], R], items: Iterable[T], jobs: int, time_limit: float | None
) -> Generator[tuple[T, R | None], None, None]:
    """Each item with its result, in order. Closing the generator stops the work under way.

    With one job and no time limit, the function runs in this process.
    """
    if jobs == 1 and time_limit is None:
        yield from ((item, function(item)) for item in items)
        return
    running: deque[tuple[T, _Job[R]]] = deque()
    pending = iter(items)
    try:
        while True:
            for item in islice(pending, jobs - len(running)):
                running.append((item, _Job(partial(function, item))))
            if not running:
                return
            item, job = running[0]
            yield item, job.result(time_limit)
            running.popleft()[1].stop()
    finally:
        for _, job in running:
            job.stop()
