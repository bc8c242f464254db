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
from dimopt.ir import DenseResourceAttr, OpaqueAttr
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
    *earlier, call = verdict.calls
    flags = [f"--function={before.entries[call.function].symbol}", "--ordered"]
    if _lacks_data(before):
        flags.append(f"--seed={seed}")
    for number, each in enumerate(earlier):
        values = [
            _value(array, place / f"call{number}_{at}.npy") for at, array in enumerate(each.inputs)
        ]
        flags.append(
            f"--call-first={shlex.join([before.entries[each.function].symbol or '', *values])}"
        )
    flags += [f"--constant={number}" for number in call.constants]
    flags += [
        f"--input={_value(array, place / f'input{at}.npy')}" for at, array in enumerate(call.inputs)
    ]
    commands = [
        shlex.join(["dimopt-run", str(place / f"{name}.mlir"), *flags])
        for name in ("before", "after")
    ]
    (place / "run.sh").write_text("\n".join(commands) + "\n")
    return commands


def _lacks_data(program: Program) -> bool:
    return any(
        (isinstance(each, DenseResourceAttr) and each.resource.data is None)
        or (isinstance(each, OpaqueAttr) and "parameter" in each.name)
        for op in program.module.walk()
        for each in op.attributes.values()
    )


def _value(array: Array, path: Path) -> str:
    if array.dtype == object:  # The format has no integers of more than 64 bits.
        width = 1 + max((int(number).bit_length() for number in array.flat), default=0)
        return spell_value(Tensor(array), f"i{max(width, 65)}", array.size)
    is_nameless = array.dtype.name in SMALL_FLOATS.values()
    np.save(path, array.view(f"V{array.itemsize}") if is_nameless else array, allow_pickle=False)
    return f"@{path}"
