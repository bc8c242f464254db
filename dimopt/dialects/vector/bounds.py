"""A tensor keeps its sizes when a vector is written to it."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.vector.masks import MaskOp
from dimopt.dialects.vector.memory import BaseWrite
from dimopt.ir import BOUNDS


@BOUNDS.model(BaseWrite)
def written_tensor(op: BaseWrite, it: Quantity, known: Constraints) -> None:
    known.define(known.like(op.base))


@BOUNDS.model(MaskOp)
def masked_write(op: MaskOp, it: Quantity, known: Constraints) -> None:
    if isinstance(write := op.masked, BaseWrite):
        known.define(known.like(write.base))
