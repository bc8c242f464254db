"""Passes a program through real tools first, so that dimopt meets the IR that they leave behind."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from functools import cache
from random import Random

from dimopt import parse
from dimopt.ir import DimoptError

_SECONDS_ALLOWED = 3
_HOISTING = ("loop-invariant-code-motion", "loop-invariant-code-motion", "cse")
_PASSES = (
    "arith-unsigned-when-equivalent",
    "canonicalize",
    "control-flow-sink",
    "convert-elementwise-to-linalg",
    "convert-scf-to-cf",
    "fold-memref-alias-ops",
    "fold-tensor-subset-ops",
    "inline",
    "int-range-optimizations",
    "linalg-fold-unit-extent-dims",
    "linalg-fuse-elementwise-ops",
    "loop-invariant-subset-hoisting",
    "lower-affine",
    "resolve-shaped-type-result-dims",
    "sccp",
    "scf-for-loop-canonicalization",
    "scf-for-loop-peeling",
    "scf-for-to-while",
    "scf-forall-to-parallel",
)


@cache
def _passes_of(tool: str) -> list[str]:
    """IREE's tool has only some of upstream's passes."""
    listed = subprocess.run([tool, "--help"], capture_output=True, text=True).stdout.split()
    return [name for name in _PASSES if f"--{name}" in listed]


def after_real_passes(tool: str, text: str, random: Random) -> str | None:
    """The program after two or three of the tool's passes, or None if the tool fails on it.

    The tool may miscompile it. That does no harm, as its output is what dimopt is compared with.
    """
    names = [random.choice(_HOISTING), *random.sample(_passes_of(tool), random.randint(1, 2))]
    random.shuffle(names)
    output = _run(tool, text, names)
    # Some passes make IR that the tool prints but cannot read, such as a dynamic constant.
    return output if output and (_is_readable(output) or _run(tool, output, [])) else None


def _is_readable(text: str) -> bool:
    try:
        parse(text)
    except DimoptError:
        return False
    return True


def _run(tool: str, text: str, passes: Sequence[str]) -> str | None:
    command = [tool, "-", "--mlir-disable-threading", *(f"--{name}" for name in passes)]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=_SECONDS_ALLOWED
        )
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout
