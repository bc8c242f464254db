"""Reads the command line of `dimopt` as LLVM's tools read theirs."""

from __future__ import annotations

from collections.abc import Sequence

import click

from dimopt.cli import common
from dimopt.cli.flagfile import expand_response_files
from dimopt.ir import UsageError
from dimopt.ir.diagnostics import suggestion
from dimopt.passes.pipeline import Step, make_step, parse_pipeline
from dimopt.passes.table import UPSTREAM_NAMES, pass_names, refuse_upstream_pass
from dimopt.syntax.source import SPLIT_MARKER

STEP = "--step"
"""The hidden option that each pass flag and pipeline becomes, since click keeps no order."""

# What these options mean when they are given as switches, with no value.
_IMPLIED = {
    "--explain": "text",
    "--shapes": "text",
    "--split-input-file": SPLIT_MARKER,
    "--verify-diagnostics": "all",
}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class OptCommand(common.GroupedCommand):
    """Adds pass flags, `@file`, and `=true` or `=false` on a switch to what click reads."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name: option
            for option in self.get_params(ctx)
            for name in (*option.opts, *option.secondary_opts)
        }
        ctx.meta["options"] = [name[2:] for name in options if name[:2] == "--" and name != STEP]
        words: list[str] = []
        switches: dict[str, str | None] = {}  # The last word on each is the one that counts.
        rest = expand_response_files(args)
        for word in rest:
            name, has_value, value = word.partition("=")
            option = options.get(name)
            if word == "--":
                words += [word, *rest]
            elif name in ("--pass-pipeline", "-p"):
                words += [STEP, f"pass-pipeline={value if has_value else next(rest, '')}"]
            elif isinstance(option, click.Option) and (option.is_flag or name in _IMPLIED):
                switches[name] = _switch(option, name, value if has_value else "true")
            elif name == "-o" and has_value:
                words += [name, value]
            elif name[:2] == "--" and option is None:
                words += [STEP, word[2:]]
            else:
                words.append(word)
        return super().parse_args(ctx, [*filter(None, switches.values()), *words])


def _switch(option: click.Option, name: str, value: str) -> str | None:
    """The word that click needs for `name=value`, if it needs any."""
    is_on = _TRUTH.get(value.lower())
    if is_on is None:
        if name not in _IMPLIED:
            raise UsageError(f"{name} takes true or false, but got '{value}'")
        return f"{name}={value}"
    if not is_on:
        return next(iter(option.secondary_opts), None)
    return f"{name}={_IMPLIED[name]}" if name in _IMPLIED else name


def steps_of(flags: Sequence[str], own_options: Sequence[str]) -> list[Step]:
    """The passes that the values of `STEP` name. `own_options` are suggested for a slip."""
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
