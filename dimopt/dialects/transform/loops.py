"""The steps that work on loops."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.transform.base import HANDLE, ConsumingOp, is_handle, restriction
from dimopt.dialects.transform.cleanups import CleanupOp
from dimopt.dialects.transform.handles import SIGNATURE, keywords
from dimopt.ir import Attr, Constraint, Era, Operand, Result, Type
from dimopt.syntax.kinds import BOOL

_FOR_HANDLE: Constraint[Type] = Constraint(
    "Transform IR handle to scf.for operations",
    lambda type_: is_handle(type_) and restriction(type_) == "scf.for",
)


class LoopPeelOp(ConsumingOp, name="transform.loop.peel"):
    """Gives the last and partial iteration of each `scf.for`, or its first, a loop of its own."""

    target = Operand(_FOR_HANDLE)
    peeled_loop = Result(HANDLE)
    remainder_loop = Result(HANDLE)
    peel_front = Attr(BOOL, default=False)
    fail_if_already_divisible = Attr(BOOL, default=False)
    partial_as_if = Attr(BOOL, default=False, known_in=Era.MLIR24)

    syntax = (
        f"$target {keywords('$peel_front, $fail_if_already_divisible, $partial_as_if')} {SIGNATURE}"
    )

    def result_names(self) -> Sequence[str]:
        return ("peeled_loop", "remainder_loop")


class ApplyLICMOp(CleanupOp, name="transform.apply_licm"):
    """Moves the ops that are the same in every iteration out of each loop."""
