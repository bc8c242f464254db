"""The `dimopt` command."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from dimopt.cli import check_options, common
from dimopt.cli.session import Request, Session
from dimopt.ir import UsageError
from dimopt.ir.diagnostics import suggestion
from dimopt.passes.pipeline import Step, make_step, parse_pipeline
from dimopt.passes.table import UPSTREAM_NAMES, pass_names, refuse_upstream_pass

_STEP = "--step"


class OptCommand(click.Command):
    """Turns each pass flag and pipeline into a `--step`, since click does not keep their order."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name: option for option in self.get_params(ctx) for name in option.opts}
        ctx.meta["options"] = [name[2:] for name in options if name[:2] == "--" and name != _STEP]
        words, rest = [], iter(args)
        for word in rest:
            name, has_value, _ = word.partition("=")
            if word == "--":
                words += [word, *rest]
            elif name in ("--pass-pipeline", "-p"):
                pipeline = word.partition("=")[2] if has_value else next(rest, "")
                words += [_STEP, f"pass-pipeline={pipeline}"]
            elif word in ("--explain", "--shapes"):
                words.append(f"{word}=text")
            elif name == "-o" and has_value:
                words += word.split("=", 1)
            elif name[:2] == "--" and name not in options:
                words += [_STEP, word[2:]]
            else:
                words.append(word)
        return super().parse_args(ctx, words)


def _steps(flags: tuple[str, ...], own_options: list[str]) -> list[Step]:
    steps = []
    for name, _, value in (flag.partition("=") for flag in flags):
        if name == "pass-pipeline":
            steps += parse_pipeline(value)
        elif name in (known := [*pass_names(), *UPSTREAM_NAMES]):
            steps.append(make_step(name, value))
        else:
            refuse_upstream_pass(name)
            hint = suggestion(f"--{name}", (f"--{each}" for each in (*known, *own_options)), 0.75)
            raise UsageError(f"'--{name}' is not an option or a pass{hint or '; see --help'}")
    return steps


def _flag(*names: str, says: str) -> Callable[[Callable[..., int]], Callable[..., int]]:
    return click.option(*names, is_flag=True, help=says)


@click.command("dimopt", cls=OptCommand, context_settings=common.SETTINGS)
@click.argument("path", metavar="[IN.mlir | -]", default="-")
@click.option(_STEP, "flags", multiple=True, hidden=True)
@click.option(
    "-p",
    "--pass-pipeline",
    metavar="TEXT",
    expose_value=False,
    help="Passes to run, as in 'builtin.module(func.func(canonicalize, cse))' or 'cse,symbol-dce'.",
)
@click.option("-o", "output", metavar="FILE", default="-", help="Write here, only on success.")
@click.option(
    "--syntax",
    type=click.Choice(["mlir19", "mlir22", "mlir24"]),
    help="Print for that era's tools.",
)
@click.option(
    "--explain",
    type=click.Choice(["text", "json"]),
    metavar="[=json]",
    help="Have each pass say what it did, or why not, on stderr.",
)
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
@_flag("--check-each", says="Run the program around each pass, and stop at one that changes it.")
@_flag("--check-facts", says="Assert each analysis fact while checking. Implies --check-each.")
@_flag("--allow-inconclusive", says="Exit 0, and not 3, if a change could not be checked.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Seed for the checks' inputs.")
@check_options.declare
@click.option("--reproducer", metavar="DIR", help="Save what shows a difference or a crash again.")
@_flag("--split-input-file", says="Treat the chunks between '// -----' lines as separate files.")
@_flag("--verify-diagnostics", says="Match diagnostics against the file's 'expected-...' comments.")
@_flag("--mlir-print-op-generic", "generic", says="Print every op in the generic form.")
@_flag("--mlir-print-local-scope", "local_scope", says="Print no aliases such as #map.")
@_flag("--mlir-print-debuginfo", "debug_info", says="Print locations.")
@click.option(
    "--mlir-print-ir-before",
    "dump_before",
    metavar="PASS",
    multiple=True,
    help="Dump the IR before these passes.",
)
@click.option(
    "--mlir-print-ir-after",
    "dump_after",
    metavar="PASS",
    multiple=True,
    help="Dump the IR after these passes.",
)
@_flag("--mlir-print-ir-before-all", "dump_before_all", says="Dump the IR before each pass.")
@_flag("--mlir-print-ir-after-all", "dump_after_all", says="Dump the IR after each pass.")
@_flag("--mlir-timing", "timing", says="Report the time of each stage on stderr.")
@click.option(
    "--allow-unregistered-dialect",
    "--mlir-disable-threading",
    is_flag=True,
    expose_value=False,
    help="Accepted for mlir-opt's sake; both always hold.",
)
@_flag("--list-passes", says="List the passes and their options.")
@_flag("--show-interfaces", says="List the ops and the interfaces that each has.")
@common.plugin_option
@common.debug_option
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
    """Reads MLIR, runs passes on it and prints it.

    Each pass is also a flag, as in --cse or --block-dynamic-dims="max-factor=32". They run in the
    order given.
    """
    if list_passes or show_interfaces:
        from dimopt.cli import listings

        click.echo(listings.passes() if list_passes else listings.interfaces())
        return 0
    steps, check_flags = _steps(flags, context.meta["options"]), check_options.take_from(options)
    return Session(Request(steps=steps, check_flags=check_flags, **options)).run()


def main() -> None:
    common.run_command(opt)
