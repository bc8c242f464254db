"""Files that hold both a module and the pipeline to run on it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dimopt.files import new_file
from dimopt.ir import DimoptError, Location, Operation, Source, UsageError, style_of
from dimopt.passes.pipeline import Step, parse_pipeline

_RUN_LINE = "// RUN: dimopt %s --pass-pipeline='{}'\n"


def save_crash_reproducer(folder: str | None, source: Source, steps: Sequence[Step]) -> str:
    """Returns what to tell the user."""
    if folder is None:
        return "Add --reproducer=DIR to save both as one file."
    text = _RUN_LINE.format(",".join(map(str, steps))) + source.text
    path = new_file(folder, "crash.mlir", text.encode("utf-8", "surrogateescape"))
    return f"Both are saved in {path}; 'dimopt --run-reproducer' runs it."


def stored_steps(source: Source, module: Operation) -> list[Step]:
    """The pipeline of one of dimopt's reproducers, or of one of upstream's."""
    start, ours = Location.at_offset(source, 0), re.match(_RUN_LINE.format("(.*)"), source.text)
    pipeline = ours[1] if ours else style_of(module).reproducer_pipeline
    if pipeline is None:
        raise DimoptError(start, "this is no reproducer: it has no 'mlir_reproducer' pipeline")
    try:
        return parse_pipeline(pipeline)
    except UsageError as problem:
        raise DimoptError(start, f"the reproducer's pipeline cannot be run: {problem}") from None
