"""Measures how the CPU time and peak memory of each stage grow when a program grows tenfold."""

from __future__ import annotations

import gc
import os
import pickle
import re
import resource
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from io import StringIO
from time import process_time
from typing import NamedTuple, TypeVar

import click
import large_programs
from fuzzing.campaign import TooSlow, time_limit

from dimopt.ir import DimoptError, Operation, UsageError, entry_function, verify
from dimopt.passes.base import Context
from dimopt.passes.manager import run_steps
from dimopt.passes.pipeline import parse_pipeline
from dimopt.report.shapes import ShapeReport
from dimopt.syntax import print_op, read_module
from dimopt.syntax.source import text_source

T = TypeVar("T")
Stages = dict[str, Callable[[Operation], object]]

_GROWTH = 10
_MOST_GROWTH = 25
# Below these, a measurement is mostly noise.
_LEAST_SECONDS = 0.005
_LEAST_MEGABYTES = 1.0


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    failure: str = ""


def _in_child(work: Callable[[], T]) -> T:
    """Gives `work` a copy of this process, so that it has a peak of its own and changes nothing."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as answer:
        result: T = pickle.load(answer)
    os.waitpid(child, 0)
    return result


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def _load(text: str) -> Operation:
    root = read_module(text_source("large.mlir", text))
    verify(root)
    return root


def _transform(pipeline: str, root: Operation) -> None:
    # A pass may refuse a program that it is not for, and some print what they find.
    with (
        suppress(DimoptError, UsageError),
        redirect_stderr(StringIO()),
        redirect_stdout(StringIO()),
    ):
        run_steps(root, parse_pipeline(pipeline), Context(lambda diagnostic: None))


def _describe(root: Operation) -> None:
    with suppress(UsageError):  # Not every program has one entry function.
        str(ShapeReport(entry_function(root)))


def _execute(root: Operation) -> None:
    from dimopt.interp.api import execute

    execute(root, "main", [3])


def _costs(make: Callable[[], str], stages: Stages, limit: int) -> dict[str, Cost]:
    """The memory includes that of the text and of the module."""
    floor = _peak_megabytes()
    text = make()

    def cost(work: Callable[[], object]) -> Cost:
        start, failure = process_time(), ""
        try:
            with time_limit(limit):
                work()
        except TooSlow:
            failure = f"over {limit} s"
        except Exception as error:
            failure = type(error.__cause__ or error).__name__
        return Cost(process_time() - start, _peak_megabytes() - floor, failure)

    roots: list[Operation] = []
    costs = {"read": cost(lambda: roots.append(_load(text)))}
    for name, stage in stages.items() if roots else ():
        costs[name] = _in_child(partial(cost, partial(stage, roots[0])))
    return costs


def _growth(small: Cost, large: Cost) -> tuple[float, float]:
    return (
        large.seconds / max(small.seconds, _LEAST_SECONDS),
        large.megabytes / max(small.megabytes, _LEAST_MEGABYTES),
    )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--ops", default=2000, help="The size of the larger program.")
@click.option("--megabytes", default=80, help="The size of the larger constant and resource.")
@click.option("--shapes", default="", metavar="REGEX", help="Only these shapes of program.")
@click.option("--stages", "wanted", default="", metavar="REGEX", help="Only these passes.")
@click.option("--limit", default=60, help="Give up on a stage after this many CPU seconds.")
def main(ops: int, megabytes: int, shapes: str, wanted: str, limit: int) -> None:
    gc.disable()  # The commands hardly collect either.
    stages: Stages = {"print": print_op, "run": _execute, "shapes": _describe}
    for name, pipeline in large_programs.every_pass().items():
        stages[name] = partial(_transform, pipeline)
    stages = {name: stage for name, stage in stages.items() if re.search(wanted, name)}
    programs = {name: (make, ops) for name, make in large_programs.SHAPES.items()}
    programs["hex"] = large_programs.hex_constant, megabytes * 10**6
    programs["resource"] = large_programs.resource, megabytes * 10**6

    click.echo(f"| {'Shape':8} | {'Stage':30} |   CPU s | Growth | Peak MB | Growth |")
    click.echo(f"|{'-' * 10}|{'-' * 32}|--------:|-------:|--------:|-------:|")
    misses = []
    for shape, (make, size) in programs.items():
        if not re.search(shapes, shape):
            continue
        for stage in stages.values():  # Imports what it needs ahead of the measurements.
            stage(_load(make(32)))
        small, large = (
            _in_child(partial(_costs, partial(make, each), stages, limit))
            for each in (size // _GROWTH, size)
        )
        for name, cost in large.items():
            time, memory = _growth(small[name], cost)
            figures = f"{cost.seconds:7.2f} | {time:5.1f}x | {cost.megabytes:7.1f} | {memory:5.1f}x"
            click.echo(f"| {shape:8} | {name:30} | {figures} | {cost.failure}".rstrip())
            if cost.failure or max(time, memory) > _MOST_GROWTH:
                misses.append(f"{name} on {shape}")
    click.echo(f"\nFailed, or grew more than {_MOST_GROWTH}x: {', '.join(misses) or 'none'}")
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
