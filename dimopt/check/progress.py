"""A counter on the terminal, for a check that takes a while."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# tqdm shows nothing on a terminal that does not report its own size.
TERMINAL: dict[str, Any] = {"ncols": 79, "nrows": 24}


class Progress:
    """Nothing shows in the first second, or off a terminal."""

    def __init__(self) -> None:
        self._update: Callable[[], object] = lambda: None

    def tick(self) -> None:
        self._update()

    @contextmanager
    def showing(self, title: str) -> Iterator[None]:
        if not sys.stderr.isatty():
            yield
            return
        from tqdm import tqdm

        with tqdm(desc=title, unit=" inputs", delay=1, leave=False, **TERMINAL) as bar:
            self._update = bar.update
            yield
