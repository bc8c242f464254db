"""The ways to combine two numbers that `memref.atomic_rmw` and `affine.parallel` can name."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import (
    ANY_ERA,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    Attribute,
    Era,
    FloatType,
    IntegerType,
    Type,
)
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


def eras_of_numbers(numbers: Sequence[Attribute], elements: Sequence[Type]) -> Era:
    """The eras in which these numbers of the generic form name kinds that suit their elements."""

    def suit(kinds: Choice) -> bool:
        pairs = zip(numbers, elements, strict=False)
        return all(kinds.accepts(n) and applies_to(kinds.decode(n), each) for n, each in pairs)

    if suit(ATOMIC_KIND) == suit(ATOMIC_KIND_IN_MLIR19):
        return ANY_ERA
    return SINCE_MLIR22 if suit(ATOMIC_KIND) else UNTIL_MLIR19


def from_mlir19(number: Attribute) -> Attribute:
    """Today's number for the kind that had this one in mlir19."""
    if not ATOMIC_KIND_IN_MLIR19.accepts(number):
        return number
    return ATOMIC_KIND.encode(ATOMIC_KIND_IN_MLIR19.decode(number))
