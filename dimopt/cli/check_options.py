"""The options that `dimopt-check` and `dimopt --check-each` share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from dimopt.cli.common import byte_count

if TYPE_CHECKING:
    from dimopt.check import CheckOptions, Effort

INCONCLUSIVE = 3

_ERROR = click.FloatRange(0, float("inf"), max_open=True)
_OPTIONS: dict[str, dict[str, Any]] = {
    "rtol": {"type": _ERROR, "metavar": "X", "help": "Accept this relative error in each float."},
    "atol": {"type": _ERROR, "metavar": "X", "help": "Accept this absolute error, on top of that."},
    "ulp": {
        "type": _ERROR,
        "metavar": "N",
        "help": "Accept an error of N units in the last place.",
    },
    "allow_dropped_assertions": {
        "is_flag": True,
        "help": "Accept any result where the first program fails an assertion.",
    },
    "trials": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Draw N random inputs for each function, however costly it is.",
    },
    "max_steps": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Give up on a run of more than N steps.",
    },
    "max_memory": {
        "type": byte_count,
        "metavar": "SIZE",
        "help": "Give up on a run whose tensors or weights would take more.  [default: 2G]",
    },
    "parameters": {
        "multiple": True,
        "metavar": "[SCOPE=]FILE",
        "help": "Load external weights from a .safetensors or .irpa file, and not from the seed.",
    },
}


def declare(command: Callable[..., int]) -> Callable[..., int]:
    for name, settings in reversed(_OPTIONS.items()):
        command = click.option(f"--{name.replace('_', '-')}", **settings)(command)
    return command


def take_from(flags: dict[str, Any]) -> dict[str, Any]:
    """Removes these options from the flags of a command, and gives them."""
    return {name: flags.pop(name) for name in _OPTIONS}


def resolve(flags: Mapping[str, Any], effort: Effort, seed: int, check_facts: bool) -> CheckOptions:
    from dimopt.check import CheckOptions, Tolerance
    from dimopt.check.run.missing_data import missing_data
    from dimopt.interp.parameters import load_parameters

    limits = {name: flags[name] for name in ("max_steps", "max_memory") if flags[name] is not None}
    if flags["trials"]:
        limits |= {"inputs": flags["trials"], "least_inputs": flags["trials"]}
    tolerance = Tolerance(*(flags[name] or 0 for name in Tolerance._fields))
    provider = load_parameters(flags["parameters"], partial(missing_data, seed))
    effort, is_lenient = effort._replace(**limits), flags["allow_dropped_assertions"]
    return CheckOptions(seed, effort, check_facts, tolerance, provider, is_lenient)
