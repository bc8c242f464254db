"""A counter on the terminal, for a check that takes a while."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(title: str) -> Iterator[Callable[[], object]]:
    """Gives what to call after each run. Nothing shows in the first second, or off a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    # Sizes are given because tqdm shows nothing on a terminal that does not report its own.
    with tqdm(desc=title, unit=" runs", delay=1, leave=False, ncols=79, nrows=24) as bar:
        yield bar.update
