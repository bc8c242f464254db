"""Saves a difference as files, with the commands that show it again."""

from __future__ import annotations

import re
import shlex
from pathlib import Path

import numpy as np

from dimopt.check.program import Program
from dimopt.check.verdicts import Verdict
from dimopt.interp import Array, Tensor
from dimopt.interp.dtypes import SMALL_FLOATS
from dimopt.interp.notation import spell_value
from dimopt.syntax import PrintOptions, print_op


def save_reproducer(
    folder: str, before: Program, after: Program, verdict: Verdict, seed: int
) -> list[str]:
    """Returns the commands, which `FUNCTION/run.sh` in the folder also holds."""
    place = Path(folder, re.sub(r"[^\w-]", "_", verdict.function)[:100])
    place.mkdir(parents=True, exist_ok=True)
    for name, program in (("before", before), ("after", after)):
        text = print_op(program.module, PrintOptions()) + "\n"
        (place / f"{name}.mlir").write_bytes(text.encode("utf-8", "surrogateescape"))
    call = verdict.calls[-1]
    flags = [f"--function={before.entries[call.function].symbol}", "--ordered"]
    flags += [f"--constant={number}" for number in call.constants]
    flags += [_input(array, place / f"input{at}.npy") for at, array in enumerate(call.inputs)]
    commands = [
        shlex.join(["dimopt-run", str(place / f"{name}.mlir"), *flags])
        for name in ("before", "after")
    ]
    (place / "run.sh").write_text("\n".join(commands) + "\n")
    return commands


def _input(array: Array, path: Path) -> str:
    if array.dtype == object:  # The format has no integers of more than 64 bits.
        width = 1 + max((int(number).bit_length() for number in array.flat), default=0)
        return f"--input={spell_value(Tensor(array), f'i{max(width, 65)}', array.size)}"
    is_nameless = array.dtype.name in SMALL_FLOATS.values()
    np.save(path, array.view(f"V{array.itemsize}") if is_nameless else array, allow_pickle=False)
    return f"--input=@{path}"
