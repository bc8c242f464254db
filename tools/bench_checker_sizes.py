"""Times `dimopt-check` on programs of a real size, as a whole process.

The exit status is 1 if a row misses its limit.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarking import programs
from benchmarking.timing import best_costs

import dimopt

CHECK = Path(sys.executable).parent / "dimopt-check"
MOST_MEGABYTES = 4096


class Row(NamedTuple):
    work: str
    before: str
    after: str
    status: int
    most_seconds: int


def wide_layer(width: int) -> str:
    """The transformer layer of the other benchmarks, with weights that the checker makes up."""
    constants = r'%(\w+) = arith.constant dense<"\w+">'
    text = re.sub(constants, r"%\1 = arith.constant dense_resource<\1>", programs.transformer(1))
    return re.sub(r"(?<=x)64(?=x)", str(width), text)


def cache_update(tensors: int) -> str:
    """Adds one tensor to each of the others, all of which must then have the same sizes."""
    t, numbers = "tensor<?x8x?x16xf32>", range(tensors)
    types = ", ".join([t] * tensors)
    lines = [
        f"func.func @main({', '.join(f'%cache{n}: {t}' for n in numbers)}) -> ({types}) {{",
        *(f"%new{n} = arith.addf %cache{n}, %cache0 : {t}" for n in numbers),
        f"return {', '.join(f'%new{n}' for n in numbers)} : {types}",
    ]
    return "\n".join([*lines, "}"])


def rows() -> Iterator[Row]:
    layer, cache = wide_layer(4096), cache_update(64)
    blocked = dimopt.parse(layer).run_pipeline("block-dynamic-dims,canonicalize,cse").to_text()
    yield Row("A layer of width 4,096, blocked", layer, blocked, 0, 60)
    wrong = blocked.replace("arith.mulf", "arith.addf", 1)
    yield Row("The same with one wrong op", layer, wrong, 1, 60)
    yield Row("The 64 tensors of a 32-layer KV cache", cache, cache, 0, 30)


def main() -> int:
    print("| Work | Time | Memory | Limit |\n|---|---|---|---|")
    all_hold = True
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "before.mlir"), Path(folder, "after.mlir")
        for row in rows():
            for path, text in zip(paths, (row.before, row.after), strict=True):
                path.write_text(text)
            exits_rightly = ["sh", "-c", f'"$@"; test $? = {row.status}', "sh", CHECK, *paths]
            [cost] = best_costs([[exits_rightly]], 1)
            holds = cost.seconds <= row.most_seconds and cost.megabytes <= MOST_MEGABYTES
            limit = f"{row.most_seconds} s and 4 GB: {'holds' if holds else 'missed'}"
            print(f"| {row.work} | {cost.seconds:.1f} s | {cost.megabytes:.0f} MB | {limit} |")
            all_hold &= holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
