"""The `dimopt-reduce` command."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from dimopt.check import THOROUGH, Call, worst
from dimopt.check.program import Program
from dimopt.check.run.missing_data import Weights
from dimopt.check.verdicts import counted
from dimopt.cli import check_options, common
from dimopt.cli.check import entry_named, given_call
from dimopt.cli.common import section
from dimopt.files import write_text
from dimopt.ir import DimoptError, UsageError
from dimopt.reduce import Against, Candidate, Fault, Reducer, TestScript
from dimopt.reduce.commands import Outcome
from dimopt.reduce.oracles import Comparison
from dimopt.reduce.report import describe, save_report

NO_FAULT = 1
_EMPTY_MODULE = "module {\n}\n"
_MOST_DEFAULT_JOBS = 4
_SECONDS_TO_SPARE = 5

_EXAMPLES = """\b
Examples:
  dimopt-reduce model.mlir --against='mlir-opt-22 --canonicalize' --reproducer=bugs
  dimopt-reduce model.mlir --test=./is-interesting.sh -o small.mlir
"""


@click.command(
    "dimopt-reduce", cls=common.GroupedCommand, context_settings=common.SETTINGS, epilog=_EXAMPLES
)
@click.argument("file")
@section("The fault to keep (give one)")
@click.option(
    "--against",
    metavar="CMD",
    help="A shell command that reads MLIR on standard input and writes it on standard output. "
    "The module shrinks while CMD still changes its results, or still fails in the same way.",
)
@click.option(
    "--test",
    metavar="CMD",
    help="A shell command that gets the module on standard input and as a file. "
    "The module shrinks while CMD exits with the status that it gives for FILE.",
)
@section("Output")
@click.option("-o", "output", default="-", metavar="FILE", help="Write the small module here.")
@click.option(
    "--reproducer",
    metavar="DIR",
    help="Also save a bug report in a new folder here, with the inputs and commands that it needs.",
)
@section("Search")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="In each try, allow this long for CMD, and as long again for comparing results.",
)
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    metavar="N",
    help=f"Make N tries at once.  [default: one for each core, up to {_MOST_DEFAULT_JOBS}]",
)
@section("Comparing results (with --against)")
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="VALUE",
    help="The next argument of a call that shows the fault, as for dimopt-run.",
)
@click.option("--function", metavar="NAME", help="The function that the given inputs are for.")
@click.option(
    "--seed", default=0, show_default=True, metavar="N", help="Seed for the generated inputs."
)
@check_options.declare
@section("Other options")
@common.plugin_option
@common.debug_option
@common.version_option
def command(**flags: Any) -> int:
    """Shrinks FILE to a small valid module that still shows a miscompile, a crash or another fault.

    Prints the small module, and on standard error what it shows. Ctrl-C ends the search and gives
    the best module so far. Exits 1 if FILE shows no fault, and 2 for a wrong call.
    """
    if (flags["against"] is None) == (flags["test"] is None):
        raise UsageError("give either --against=CMD or --test=CMD")
    start = Candidate.of(common.load_module(flags["file"]))
    session = _TestSession(flags) if flags["test"] is not None else _AgainstSession(flags)
    fault = session.first_fault(start)
    if fault is None:
        return NO_FAULT
    jobs = flags["jobs"] or min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS)
    time_limit = 2 * flags["timeout"] + _SECONDS_TO_SPARE
    reducer = Reducer(
        start, fault, session.oracle, jobs=jobs, time_limit=time_limit, provider=session.weights
    )
    status = 0
    try:
        with _progress(reducer) as on_try:
            reducer.run(on_try)
    except KeyboardInterrupt:
        status = common.INTERRUPTED
    best = reducer.best
    try:
        write_text(flags["output"], [best.text])
    except OSError:
        write_text("-", [best.text])  # The search may have taken long.
        raise
    common.report(
        f"{'interrupted; ' * bool(status)}reduced {counted(len(start.ops), 'op')} to "
        f"{len(best.ops)} in {reducer.tries} {'try' if reducer.tries == 1 else 'tries'}"
    )
    if flags["reproducer"] or not status:
        _show_fault(session, best, flags)
    return status


def _show_fault(
    session: _TestSession | _AgainstSession, best: Candidate, flags: dict[str, Any]
) -> None:
    comparison = session.examine(best)
    if comparison.fault is None:
        common.report("warning: the fault did not show this time, so the command may be erratic")
        return
    common.report(describe(comparison))
    if folder := flags["reproducer"]:
        settings = flags["seed"], flags["parameters"]
        path = save_report(folder, best, session.saved_command, comparison, *settings)
        common.report(f"saved {path}")


def _require_particular(outcome: Outcome, is_same_when_empty: bool) -> None:
    """A misspelled command or flag would otherwise be reduced to nothing."""
    if is_same_when_empty:
        reason = outcome.errors.strip().partition("\n")[0]
        raise UsageError(
            f"the command {outcome.ending} on an empty module too, so that says nothing about "
            f"the file{f': {reason}' if reason else ''}"
        )


class _TestSession:
    weights = None

    def __init__(self, flags: dict[str, Any]) -> None:
        self.oracle = TestScript(flags["test"], flags["timeout"])
        self.saved_command = (
            f"sh -c {shlex.quote(self.oracle.command)} sh before.mlir < before.mlir"
        )

    def first_fault(self, start: Candidate) -> Fault | None:
        outcome = self.oracle.run(start.text)
        _require_particular(outcome, self.oracle.run(_EMPTY_MODULE).status == outcome.status)
        return Fault(outcome.ending)

    def examine(self, candidate: Candidate) -> Comparison:
        return Comparison(self.oracle.run(candidate.text))


class _AgainstSession:
    def __init__(self, flags: dict[str, Any]) -> None:
        self._flags = flags
        self._options = check_options.resolve(flags, THOROUGH, flags["seed"], check_facts=False)
        self.oracle = Against(flags["against"], flags["timeout"], self._options)
        self.weights = Weights(self._options)
        self.saved_command = f"({flags['against']}) < before.mlir > after.mlir"

    def first_fault(self, start: Candidate) -> Fault | None:
        start.witness = self._given_call(start)
        try:
            comparison = self.oracle.compare(start, self._options)
        except DimoptError as error:
            common.report(error)
            raise UsageError(
                "dimopt cannot read this output of the command, so it cannot compare results; "
                "state the fault with --test instead"
            ) from None
        outcome = comparison.outcome
        if comparison.checker is None:
            _require_particular(
                outcome, self.oracle.run(_EMPTY_MODULE).signature == outcome.signature
            )
            self.oracle.seeks_failure = True
        elif not outcome.output.strip():
            raise UsageError("the command wrote nothing; it must write MLIR on standard output")
        elif comparison.fault is None:
            is_unsure = comparison.verdicts and worst(comparison.verdicts) == "inconclusive"
            finding = "no difference was found" if is_unsure else "the command keeps the results"
            common.report(
                "\n".join([*map(str, comparison.verdicts), f"nothing to reduce: {finding}"])
            )
        else:
            start.witness = comparison.fault.witness
            self.oracle.limit_steps(start)
        return comparison.fault

    def examine(self, candidate: Candidate) -> Comparison:
        return self.oracle.compare(candidate, self._options)

    def _given_call(self, start: Candidate) -> Call | None:
        if not self._flags["inputs"]:
            if self._flags["function"]:
                raise UsageError("--function needs --input")
            return None
        program, name = Program(start.module), self._flags["function"]
        names = [entry_named(program, name)] if name else []
        return given_call(program, names, {**self._flags, "constants": ()}, self._options)


@contextmanager
def _progress(reducer: Reducer) -> Iterator[Callable[[str], None]]:
    """A line on the terminal that says how far the search is."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would not be safe in a process that forks.
    shape = "{desc} ({n} tries, {elapsed})"
    with tqdm(
        bar_format=shape, disable=not sys.stderr.isatty(), leave=False, ncols=79, nrows=24
    ) as line:

        def on_try(activity: str) -> None:
            line.set_description_str(
                f"{counted(len(reducer.best.ops), 'op')} left: {activity}", False
            )
            line.update()

        yield on_try


def main() -> NoReturn:
    common.run_command(command, bad_input=common.WRONG_CALL)
