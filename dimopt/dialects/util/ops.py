"""The ops of `util`."""

from __future__ import annotations

from dimopt.dialects.util.assume import AssumeIntOp, Assumption
from dimopt.dialects.util.constants import ValueOp
from dimopt.dialects.util.functions import CallOp, FuncOp, InitializerOp, ReturnOp
from dimopt.dialects.util.globals import (
    GlobalAddressOp,
    GlobalLoadIndirectOp,
    GlobalLoadOp,
    GlobalOp,
    GlobalStoreIndirectOp,
    GlobalStoreOp,
)
from dimopt.dialects.util.status import StatusCheckOkOp
from dimopt.dialects.util.types import PointerType
from dimopt.ir import (
    EXECUTE,
    FACTS,
    PURE,
    SINCE_MLIR19,
    Effect,
    Operands,
    Operation,
    Result,
    Results,
)

__all__ = [
    "AssumeIntOp",
    "Assumption",
    "CallOp",
    "FuncOp",
    "GlobalAddressOp",
    "GlobalLoadIndirectOp",
    "GlobalLoadOp",
    "GlobalOp",
    "GlobalStoreIndirectOp",
    "GlobalStoreOp",
    "InitializerOp",
    "NullOp",
    "OptimizationBarrierOp",
    "PointerType",
    "ReturnOp",
    "StatusCheckOkOp",
    "UnfoldableConstantOp",
]


class OptimizationBarrierOp(Operation, name="util.optimization_barrier"):
    """Gives back its operands. No pass looks through it, merges it or removes it."""

    values = Operands()
    hidden = Results(like="values")

    syntax = "attr-dict ($values^ `:` type($values))?"
    known_in = SINCE_MLIR19
    promises = {FACTS, EXECUTE}


class UnfoldableConstantOp(ValueOp, name="util.unfoldable_constant"):
    """A constant that no pass folds or merges."""

    def effects(self) -> Effect:
        return Effect.ALLOCATE


class NullOp(Operation, name="util.null"):
    """The reference to nothing."""

    result = Result()

    syntax = "attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {EXECUTE}
    known_in = SINCE_MLIR19
