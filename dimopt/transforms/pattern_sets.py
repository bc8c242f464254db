"""Named pattern sets other than `CANONICALIZATION`."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.rewrite import CANONICALIZATION, Pattern, PatternSet

_MADE_BY_TILING = {
    "affine": ("apply", "for", "max", "min"),
    "memref": ("dim", "subview", "view"),
    "scf": ("for", "parallel"),
    "tensor": ("cast", "dim", "empty", "extract_slice", "insert_slice", "pad"),
}


def _follows_tiling(_: Pattern, op: Operation) -> bool:
    dialect, _dot, name = op.name.partition(".")
    return dialect == "linalg" or name in _MADE_BY_TILING.get(dialect, ())


TILING_CANONICALIZATION = PatternSet(
    "linalg.tiling_canonicalization", [CANONICALIZATION], where=_follows_tiling
)
"""The canonicalization patterns of linalg, and of the loops, maps and slices that tiling makes."""
