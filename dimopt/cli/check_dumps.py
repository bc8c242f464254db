"""`dimopt-check --dump`: reads a compiler's dumps, and shows a verdict for each pass."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from dimopt.check.dumps import Dump, Stage, read_dump_folder, read_dumps
from dimopt.check.progress import TERMINAL
from dimopt.cli import common
from dimopt.ir import Operation


def load_dumps(path: str) -> list[Dump]:
    """From a log, a folder, or standard input for `-`."""
    if path != "-" and Path(path).is_dir():
        return read_dump_folder(Path(path))
    return read_dumps(common.read_source(path))


def shown(stages: Iterable[Stage], count: int, prints_each: bool) -> Iterator[Stage]:
    """The stages as they are checked, with a bar if standard error is a terminal."""
    from tqdm import tqdm

    for stage in tqdm(
        stages, "checking", count, leave=False, unit="dump", disable=None, **TERMINAL
    ):
        if prints_each:
            tqdm.write(str(stage))
            sys.stdout.flush()
        yield stage


def reported(stages: Iterable[Stage], first: Operation, path: str) -> Iterator[Stage]:
    """The stages, each added to the page of `--report`, which is written after the last."""
    from dimopt.report.page import Page

    page = Page("dimopt-check")
    assert first.location.place
    page.add_file(first.location.place.source, first)
    for stage in stages:
        if stage.outcome not in ("unchanged", "covered"):
            module = stage.programs[1].module if stage.programs else None
            page.add_stage(stage.label, module, verdicts=stage.verdicts, skipped=stage.reason)
        yield stage
    page.write(path)
