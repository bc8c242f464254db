"""The `dimopt-check` command."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from dimopt.check import THOROUGH, Call, CheckOptions, Verdict, worst
from dimopt.check.checker import Checker
from dimopt.check.program import Program
from dimopt.check.progress import Progress
from dimopt.check.reproducer import save_reproducer
from dimopt.cli import check_options, common
from dimopt.cli.common import section
from dimopt.cli.run import push_constant
from dimopt.interp import Signature
from dimopt.interp.encoding import encode, is_native, stored_width
from dimopt.interp.limits import Budget
from dimopt.interp.notation import ValueReader
from dimopt.ir import Operation, UsageError
from dimopt.ir.diagnostics import suggestion

_STATUS = {"agrees": 0, "differs": 1, "inconclusive": check_options.INCONCLUSIVE}


@click.command("dimopt-check", cls=common.GroupedCommand, context_settings=common.SETTINGS)
@click.argument("before")
@click.argument("after", required=False)
@section("Inputs")
@click.option(
    "--dump",
    metavar="LOG",
    help="In place of AFTER, check each pass in what --mlir-print-ir-after-all wrote for BEFORE. "
    "LOG may be a folder from --mlir-print-ir-tree-dir.",
)
@click.option(
    "--function", "functions", multiple=True, metavar="NAME", help="Check only this function."
)
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="VALUE",
    help="The next argument or binding, as for dimopt-run. No other input is then generated.",
)
@click.option(
    "--constant",
    "constants",
    multiple=True,
    type=push_constant,
    metavar="N",
    help="The next push constant that goes with the given inputs.",
)
@click.option(
    "--seed", default=0, show_default=True, metavar="N", help="Seed for the generated inputs."
)
@section("Tolerances and limits")
@check_options.declare
@section("Reports")
@click.option("--json", "as_json", is_flag=True, help="Print the verdicts as JSON.")
@click.option(
    "--reproducer", metavar="DIR", help="Save each difference, with the commands that show it."
)
@common.report_option
@section("Other options")
@click.option(
    "--check-facts", is_flag=True, help="Also test each analysis fact on the real values."
)
@common.plugin_option
@common.debug_option
@common.version_option
def command(**flags: Any) -> int:
    """Runs each public function of BEFORE and AFTER on the same inputs, and compares the outputs.

    With --dump, it does so after each pass of a compiler, and names the first pass that differs.

    Exits 0 if all agree, 1 if one differs, 3 if one is inconclusive, and 2 for a wrong call or an
    unreadable file. Either file may be - for standard input.
    """
    if (flags["after"] is None) == (flags["dump"] is None):
        raise UsageError("give either a second file or --dump=LOG to compare the first file with")
    if flags["before"] == "-" and "-" in (flags["after"], flags["dump"]):
        raise UsageError("only one of the two files can be standard input")
    if flags["report"]:
        common.refuse_to_replace(flags["report"], flags["before"], flags["after"] or flags["dump"])
    if flags["dump"] is not None:
        return _check_dumps(flags)
    progress = Progress()
    options = check_options.resolve(flags, THOROUGH, flags["seed"], flags["check_facts"])
    before, after = (common.load_module(flags[side]) for side in ("before", "after"))
    checker = Checker.of(before, after, options._replace(on_input=progress.tick))
    names = [entry_named(checker.before, name) for name in flags["functions"]]
    with progress.showing("checking"):
        if flags["inputs"] or flags["constants"]:
            verdicts = checker.check_calls([given_call(checker.before, names, flags, options)])
        else:
            verdicts = checker.check(names or None)
    if flags["report"]:
        _write_page(flags["report"], before, after, verdicts)
    commands = [_save(verdict, checker.before, checker.after, flags) for verdict in verdicts]
    (_print_json if flags["as_json"] else _print_text)(verdicts, commands)
    return _STATUS[worst(verdicts)]


def _check_dumps(flags: dict[str, Any]) -> int:
    from dimopt.check.dumps import Summary, check_dumps, effort_for
    from dimopt.cli.check_dumps import load_dumps, reported, shown

    first, dumps = Program(common.load_module(flags["before"])), load_dumps(flags["dump"])
    options = check_options.resolve(flags, effort_for(dumps), flags["seed"], flags["check_facts"])
    names = [entry_named(first, name) for name in flags["functions"]]
    has_call = flags["inputs"] or flags["constants"]
    calls = [given_call(first, names, flags, options)] if has_call else []
    stages = check_dumps(first.module, dumps, options, names, calls)
    if flags["report"]:
        stages = reported(stages, first.module, flags["report"])
    summary = Summary(shown(stages, len(dumps), prints_each=not flags["as_json"]))
    commands = []
    if (wrong := summary.first_wrong) and wrong.programs:
        commands = [line for each in wrong.verdicts for line in _save(each, *wrong.programs, flags)]
    if flags["as_json"]:
        print(json.dumps(summary.to_json() | {"reproducer": commands}, indent=2))
    else:
        print(f"\n{summary}", *commands, sep="\n  ")
    return _STATUS[summary.outcome]


def entry_named(program: Program, name: str) -> str:
    name = name.removeprefix("@")
    if name not in program.entries:
        raise UsageError(f"there is no public function '{name}'{suggestion(name, program.entries)}")
    return name


def given_call(
    program: Program, names: list[str], flags: dict[str, Any], options: CheckOptions
) -> Call:
    names = (
        names
        or [name for name, each in program.entries.items() if each.is_public]
        or [*program.entries]
    )
    if len(names) != 1 and "main" not in names:
        raise UsageError("say with one --function which function the inputs are for")
    name = names[0] if len(names) == 1 else "main"
    signature = Signature(program.entries[name])
    types = [each.type for each in signature.data_arguments]
    reader = ValueReader(Budget(options.effort.max_memory, options.effort.max_steps))
    values = reader.read_all(flags["inputs"], types)
    signature.place_bindings(len(values))  # It refuses a wrong number of inputs.
    arrays = [each.data for each in values]
    for at, binding in enumerate(values[len(types) :], len(types)):
        if binding.element and not is_native(binding.element):
            arrays[at] = encode(binding.data, binding.element, stored_width(binding.element))
    return Call(name, arrays, flags["constants"])


def _save(verdict: Verdict, before: Program, after: Program, flags: dict[str, Any]) -> list[str]:
    calls = verdict.counterexample.calls if verdict.counterexample else ()
    if not (flags["reproducer"] and calls):
        return []
    return save_reproducer(
        flags["reproducer"],
        before,
        after,
        calls,
        flags["seed"],
        flags["parameters"],
    )


def _write_page(
    path: str, before: Operation, after: Operation, verdicts: Sequence[Verdict]
) -> None:
    from dimopt.report.page import Page

    page = Page("dimopt-check")
    for module in (before, after):
        assert module.location.place
        page.add_file(module.location.place.source, module)
    page.add_stage("from the first file to the second", after, verdicts=verdicts)
    page.write(path)


def _print_text(verdicts: Sequence[Verdict], commands: Sequence[list[str]]) -> None:
    for verdict, lines in zip(verdicts, commands, strict=True):
        print(verdict, *lines, sep="\n  ")
    if not verdicts:
        print("inconclusive: the files have no public function in common")


def _print_json(verdicts: Sequence[Verdict], commands: Sequence[list[str]]) -> None:
    entries = [
        verdict.to_json() | {"reproducer": lines}
        for verdict, lines in zip(verdicts, commands, strict=True)
    ]
    print(json.dumps({"outcome": worst(verdicts), "verdicts": entries}, indent=2))


def main() -> NoReturn:
    common.run_command(command, bad_input=common.WRONG_CALL)
