"""An assertion in the body of a loop nest passes in the tail."""

from __future__ import annotations

from dimopt.dialects.cf.ops import AssertOp
from dimopt.interfaces.padding import Padder
from dimopt.ir import PADDING


@PADDING.model(AssertOp)
def assertion(op: AssertOp, padder: Padder) -> None:
    padder.b.clone(op, {op.arg: padder.guard(op.arg, 1)})
