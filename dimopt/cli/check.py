"""The `dimopt-check` command."""

from __future__ import annotations

from typing import Any, NoReturn

import click

from dimopt.check import THOROUGH, worst
from dimopt.check.checker import Checker
from dimopt.check.program import Program
from dimopt.check.progress import progress
from dimopt.check.reproducer import save_reproducer
from dimopt.check.runner import Call
from dimopt.cli import common
from dimopt.cli.run import byte_count, push_constant
from dimopt.interp.limits import Budget
from dimopt.interp.notation import ValueReader
from dimopt.ir import UsageError
from dimopt.ir.diagnostics import suggestion

_STATUS = {"agrees": 0, "differs": 1, "inconclusive": 3}


@click.command("dimopt-check", context_settings=common.SETTINGS)
@click.argument("before")
@click.argument("after")
@click.option("--function", "functions", multiple=True, metavar="NAME", help="Check only this.")
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="VALUE",
    help="The next argument or binding, as for dimopt-run. Then no input is generated.",
)
@click.option(
    "--constant",
    "constants",
    multiple=True,
    type=push_constant,
    metavar="N",
    help="The next push constant that goes with the given inputs.",
)
@click.option("--seed", default=0, show_default=True, metavar="N", help="Of the generated inputs.")
@click.option(
    "--trials",
    type=click.IntRange(1),
    metavar="N",
    help=f"Draw this many inputs for each function.  [default: up to {THOROUGH.inputs}, by cost]",
)
@click.option("--check-facts", is_flag=True, help="Also hold each analysis fact to the real value.")
@click.option("--reproducer", metavar="DIR", help="Save what differs, with commands that show it.")
@click.option(
    "--max-memory",
    type=byte_count,
    default=f"{THOROUGH.max_memory >> 30}G",
    show_default=True,
    metavar="SIZE",
    help="Give up on a run whose tensors would take more than this.",
)
@click.option(
    "--max-steps",
    type=click.IntRange(1),
    default=THOROUGH.max_steps,
    show_default=True,
    metavar="N",
    help="Give up on a run of more ops than this.",
)
@common.plugin_option
@common.debug_option
@common.version_option
def command(**flags: Any) -> int:
    """Runs each public function of BEFORE and AFTER on the same inputs, and compares by bits.

    Exits 0 if all agree, 1 if one differs, 3 if one is inconclusive, and 2 for a wrong call or an
    unreadable file. Either file may be - for standard input.
    """
    if flags["before"] == flags["after"] == "-":
        raise UsageError("only one of the two files can be standard input")
    before, after = (Program(common.load_module(flags[side])) for side in ("before", "after"))
    effort = THOROUGH._replace(max_steps=flags["max_steps"], max_memory=flags["max_memory"])
    if flags["trials"]:
        effort = effort._replace(inputs=flags["trials"], least_inputs=flags["trials"])
    names = [_entry(before, name.removeprefix("@")) for name in flags["functions"]]
    given = None
    if flags["inputs"] or flags["constants"]:
        names = [_only(names or [*before.entries])]
        budget = Budget(effort.max_memory, effort.max_steps)
        inputs = [value.data for value in ValueReader(budget).read_all(flags["inputs"])]
        given = Call(names[0], inputs, flags["constants"])
    with progress("checking") as tick:
        checker = Checker(before, after, flags["seed"], effort, flags["check_facts"], tick)
        verdicts = checker.check(names or None, given)
    for verdict in verdicts:
        print(verdict)
        if flags["reproducer"] and verdict.calls:
            for line in save_reproducer(flags["reproducer"], before, after, verdict, flags["seed"]):
                print(f"  {line}")
    if not verdicts:
        print("inconclusive: the files have no public function in common")
    return _STATUS[worst(verdicts)]


def _entry(program: Program, name: str) -> str:
    if name not in program.entries:
        raise UsageError(f"there is no public function '{name}'{suggestion(name, program.entries)}")
    return name


def _only(names: list[str]) -> str:
    if len(names) != 1 and "main" not in names:
        raise UsageError("say with one --function which function the inputs are for")
    return names[0] if len(names) == 1 else "main"


def main() -> NoReturn:
    common.run_command(command, bad_input=common.WRONG_CALL)
