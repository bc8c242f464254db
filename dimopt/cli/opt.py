"""The `dimopt` command."""

from __future__ import annotations

from typing import Any

import click

from dimopt.cli import check_options, common
from dimopt.cli.common import Decorator, section
from dimopt.cli.dumper import DumpOptions
from dimopt.cli.opt_arguments import STEP, OptCommand, steps_of
from dimopt.cli.session import Request, Session
from dimopt.syntax import PrintOptions
from dimopt.syntax.source import SPLIT_MARKER


def _flag(*names: str, says: str) -> Decorator:
    return click.option(*names, is_flag=True, help=says)


def _limit(*names: str, says: str) -> Decorator:
    return click.option(*names, type=click.IntRange(min=0), metavar="N", help=says)


def _passes(*names: str, says: str) -> Decorator:
    return click.option(*names, metavar="PASS,...", multiple=True, help=says)


@click.command("dimopt", cls=OptCommand, context_settings=common.SETTINGS)
@click.argument("path", metavar="[IN.mlir | -]", default="-")
@section("Passes")
@click.option(STEP, "flags", multiple=True, hidden=True)
@click.option(
    "-p",
    "--pass-pipeline",
    metavar="TEXT",
    expose_value=False,
    help="Passes to run, as in 'builtin.module(func.func(canonicalize, cse))' or 'cse,symbol-dce'.",
)
@_flag("--list-passes", says="List the passes and their options.")
@click.option(
    "--explain",
    type=click.Choice(["text", "json"]),
    metavar="[=json]",
    help="Have each pass say what it did, or why not, on stderr.",
)
@common.plugin_option
@section("Output")
@click.option("-o", "output", metavar="FILE", default="-", help="Write here, only on success.")
@click.option(
    "--shapes",
    type=click.Choice(["text", "json"]),
    metavar="[=json]",
    help="Print the model's dims, its heavy ops and what to try next, in place of the IR.",
)
@click.option(
    "--function",
    metavar="NAME",
    help="The function for --shapes and --report. By default main, or else the only public one.",
)
@common.report_option
@click.option(
    "--syntax",
    type=click.Choice(["mlir19", "mlir22", "mlir24"]),
    help="Print the syntax that the tools of that MLIR version read.",
)
@_flag("--mlir-print-op-generic", "generic", says="Print every op in the generic form.")
@_flag("--mlir-print-local-scope", "local_scope", says="Print no aliases such as #map.")
@_flag("--mlir-print-debuginfo", "debug_info", says="Print locations.")
@_flag("--mlir-print-skip-regions", "skip_regions", says="Print each region as {...}.")
@_limit(
    "--mlir-elide-elementsattrs-if-larger",
    "most_elements",
    says="Leave out the data of a dense constant with more than N elements.",
)
@_limit(
    "--mlir-elide-resource-strings-if-larger",
    "longest_resource",
    says="Leave out the data of a resource of more than N characters.",
)
@section("Checking")
@_flag("--check-each", says="Run the program around each pass, and stop at one that changes it.")
@_flag("--check-facts", says="Assert each analysis fact while checking. Implies --check-each.")
@_flag("--allow-inconclusive", says="Exit 0, and not 3, if a change could not be checked.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Seed for the checks' inputs.")
@check_options.declare
@section("Lit tests")
@click.option(
    "--split-input-file",
    metavar="[=MARKER]",
    help=f"Treat the chunks between '{SPLIT_MARKER}' lines, or MARKER lines, as separate files.",
)
@click.option(
    "--output-split-marker",
    metavar="MARKER",
    default=SPLIT_MARKER,
    help="Print this line between the chunks.",
)
@click.option(
    "--verify-diagnostics",
    type=click.Choice(["all", "only-expected"]),
    metavar="[=only-expected]",
    help="Match diagnostics against the file's 'expected-...' comments.",
)
@click.option(
    "--verify-each/--no-verify-each",
    default=True,
    help="Verify the IR after each pass. It is on by default.",
)
@_flag("--verify-roundtrip", says="Check that the input, once printed, reads back the same.")
@_flag("--no-implicit-module", says="Take one top-level op, and print no module around it.")
@section("Debugging")
@_passes("--mlir-print-ir-before", "before", says="Dump the IR before these passes.")
@_passes("--mlir-print-ir-after", "after", says="Dump the IR after these passes.")
@_flag("--mlir-print-ir-before-all", "before_all", says="Dump the IR before each pass.")
@_flag("--mlir-print-ir-after-all", "after_all", says="Dump the IR after each pass.")
@_flag("--mlir-print-ir-after-change", "after_change", says="Dump it only after a change.")
@_flag("--mlir-print-ir-after-failure", "after_failure", says="Dump it only after a failure.")
@click.option(
    "--mlir-print-ir-tree-dir",
    "tree_dir",
    metavar="DIR",
    help="Write each dump to a numbered file under DIR, and not to stderr.",
)
@_flag("--dump-pass-pipeline", says="Print the pipeline on stderr before running it.")
@_flag("--mlir-pass-statistics", "statistics", says="Count the rewrites of each pass on stderr.")
@_flag("--mlir-timing", "timing", says="Report the time of each stage on stderr.")
@click.option("--reproducer", metavar="DIR", help="Save what shows a difference or a crash again.")
@_flag("--run-reproducer", says="First run the pipeline that is stored in the input.")
@_flag("--show-interfaces", says="List the ops and the interfaces that each has.")
@common.debug_option
@section("Other")
@click.option(
    "--allow-unregistered-dialect",
    "--mlir-disable-threading",
    "--mlir-print-ir-module-scope",
    "--mlir-print-op-on-diagnostic",
    is_flag=True,
    expose_value=False,
    help="Accepted for mlir-opt's sake. They change nothing.",
)
@common.version_option
@click.pass_context
def opt(
    context: click.Context,
    /,
    flags: tuple[str, ...],
    list_passes: bool,
    show_interfaces: bool,
    **options: Any,
) -> int:
    """Reads MLIR, runs passes on it and prints it, as mlir-opt does.

    Each pass is also a flag, and the passes run in the order given. A switch takes =true or =false,
    and @FILE stands for the flags in that file.

    \b
    Examples:
      dimopt model.mlir --shapes
      dimopt model.mlir --block-dynamic-dims="max-factor=32" --canonicalize --check-each -o out.mlir
    """
    if list_passes or show_interfaces:
        from dimopt.cli import listings

        click.echo(listings.passes() if list_passes else listings.interfaces())
        return 0
    request = Request(
        steps=steps_of(flags, context.meta["options"]),
        check_flags=check_options.take_from(options),
        print_options=PrintOptions(*map(options.pop, PrintOptions._fields)),
        dump_options=DumpOptions(*map(options.pop, DumpOptions._fields)),
        **options,
    )
    return Session(request).run()


def main() -> None:
    common.run_command(opt)
