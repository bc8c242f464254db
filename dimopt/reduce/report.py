"""A reduced module as a bug report, with the files that show its fault."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from dimopt.check.reproducer import save_calls, save_text
from dimopt.files import new_folder
from dimopt.reduce.candidates import Candidate
from dimopt.reduce.commands import Outcome
from dimopt.reduce.oracles import Comparison

_ERROR_LINES_SHOWN = 20


def describe_failure(outcome: Outcome) -> str:
    return f"the command {outcome.ending}" + (f": {outcome.message}" if outcome.message else "")


def describe(comparison: Comparison) -> str:
    verdict = comparison.differing
    return str(verdict) if verdict else describe_failure(comparison.outcome)


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def save_report(
    folder: str,
    candidate: Candidate,
    command: str,
    comparison: Comparison,
    seed: int,
    parameters: Sequence[str],
) -> Path:
    """Makes a new folder in `folder`, and gives the path of the report in it.

    `command` is the shell command that shows the fault, or that makes `after.mlir`, there.
    """
    place = Path(new_folder(folder, "reduced"))
    verdict, checker = comparison.differing, comparison.checker
    commands = [command]
    if checker and verdict and verdict.counterexample and verdict.counterexample.calls:
        calls = verdict.counterexample.calls
        commands += save_calls(place, checker.before, checker.after, calls, seed, parameters)
    else:
        save_text(place / "before.mlir", [candidate.text.rstrip()])
    errors = comparison.outcome.errors.splitlines()[:_ERROR_LINES_SHOWN]
    finding = describe(comparison) if verdict else "\n".join([describe(comparison), *errors])
    sections = [
        "With this as `before.mlir`:",
        _fenced("mlir", candidate.text),
        "these commands show the fault:",
        _fenced("sh", "\n".join(commands)),
        _fenced("text", finding),
    ]
    save_text(place / "report.md", ["\n\n".join(sections)])
    return place / "report.md"
