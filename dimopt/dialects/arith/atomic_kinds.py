"""The ways to combine two numbers that `memref.atomic_rmw` and `affine.parallel` can name."""

from __future__ import annotations

from dimopt.ir import FloatType, IntegerType, Type
from dimopt.syntax.kinds import Choice

ATOMIC_KIND = Choice(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)
ATOMIC_KIND_IN_MLIR19 = Choice(
    "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf"
)
"""The generic form stores a kind as its position, and mlir19 had them in another order."""


def combiner_name(kind: str) -> str | None:
    """The arith op that a kind stands for. `assign` has none."""
    if kind == "assign":
        return None
    return f"arith.{kind}" if kind[-1] in "fi" else f"arith.{kind}i"


def applies_to(kind: str, element: Type) -> bool:
    return kind == "assign" or isinstance(element, FloatType if kind[-1] == "f" else IntegerType)
