"""Saves a difference as files, with the commands that show it again."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dimopt.check.program import Program
from dimopt.check.run.calls import Call
from dimopt.check.run.grids import counts_for
from dimopt.files import new_folder
from dimopt.interp import Array, Tensor
from dimopt.interp.dtypes import SMALL_FLOATS
from dimopt.interp.notation import format_value
from dimopt.ir import DenseResourceAttr, OpaqueAttr
from dimopt.syntax import PrintOptions, print_op

_SIDES = "before", "after"
_ENTER_FOLDER = 'CDPATH= cd -- "$(dirname -- "$0")" || exit'


def save_reproducer(
    folder: str,
    before: Program,
    after: Program,
    calls: Sequence[Call],
    seed: int,
    parameters: Sequence[str] = (),
) -> list[str]:
    """Saves into a new folder named after the function. Returns the commands, as run from here."""
    stem = re.sub(r"[^\w-]|^-|^$", "_", calls[-1].function)[:100]
    place = Path(new_folder(folder, stem.encode()[:200].decode(errors="ignore")))
    save_calls(place, before, after, calls, seed, parameters)
    return _commands(place, (before, after), calls, _run_flags(before, seed, parameters))


def save_calls(
    place: Path,
    before: Program,
    after: Program,
    calls: Sequence[Call],
    seed: int,
    parameters: Sequence[str],
) -> list[str]:
    """Saves into the empty folder `place`. Returns the commands, as run from there."""
    for side, program in zip(_SIDES, (before, after), strict=True):
        save_text(place / f"{side}.mlir", [print_op(program.module, PrintOptions())])
    for number in range(len(calls)):
        for name, array in _input_files(calls, number):
            if array.dtype != object:
                _save_array(place / name, array)
    commands = _commands(Path(), (before, after), calls, _run_flags(before, seed, parameters))
    save_text(place / "run.sh", [_ENTER_FOLDER, *commands])
    return commands


def _run_flags(before: Program, seed: int, parameters: Sequence[str]) -> list[str]:
    flags = ["--ordered", f"--seed={seed}"] if _lacks_data(before) else ["--ordered"]
    for spec in parameters:
        scope, equals, path = spec.partition("=") if "=" in spec else ("", "", spec)
        flags.append(f"--parameters={scope}{equals}{Path(path).absolute()}")
    return flags


def _input_files(calls: Sequence[Call], number: int) -> list[tuple[str, Array]]:
    """The inputs of a call, each with the name of its file."""
    stem = "input" if number == len(calls) - 1 else f"call{number}_"
    return [(f"{stem}{at}.npy", array) for at, array in enumerate(calls[number].inputs)]


def _commands(
    place: Path, programs: Sequence[Program], calls: Sequence[Call], options: list[str]
) -> list[str]:
    *earlier, (symbol, *inputs) = [
        [
            programs[0].entries[call.function].symbol or "",
            *(_format_input(array, place / name) for name, array in _input_files(calls, number)),
        ]
        for number, call in enumerate(calls)
    ]
    flags = [f"--function={symbol}", *options]
    flags += [f"--call-first={shlex.join(words)}" for words in earlier]
    flags += [f"--constant={number}" for number in calls[-1].constants]
    if calls[-1].vscale > 1:
        flags.append(f"--vscale={calls[-1].vscale}")
    flags += [f"--input={text}" for text in inputs]
    commands = []
    for side, program in zip(_SIDES, programs, strict=True):
        counts = counts_for(program.entries[calls[-1].function], calls[-1].grid)
        grid = [f"--workgroup_count={','.join(map(str, counts))}"] if counts else []
        commands.append(shlex.join(["dimopt-run", str(place / f"{side}.mlir"), *flags, *grid]))
    return commands


def _lacks_data(program: Program) -> bool:
    return any(
        (isinstance(each, DenseResourceAttr) and each.resource.data is None)
        or (isinstance(each, OpaqueAttr) and "parameter" in each.name)
        for op in program.module.walk()
        for each in op.attributes.values()
    )


def _format_input(array: Array, path: Path) -> str:
    if array.dtype != object:
        return f"@{path}"
    # The .npy format has no integers of more than 64 bits.
    width = 1 + max((int(number).bit_length() for number in array.flat), default=0)
    return format_value(Tensor(array), f"i{max(width, 65)}", array.size)


def _save_array(path: Path, array: Array) -> None:
    is_nameless = array.dtype.name in SMALL_FLOATS.values()
    with path.open("xb") as file:
        np.save(
            file, array.view(f"V{array.itemsize}") if is_nameless else array, allow_pickle=False
        )


def save_text(path: Path, lines: list[str]) -> None:
    with path.open("x", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
