"""Expectations at run time. One that does not hold is a trap."""

from __future__ import annotations

import numpy as np

from dimopt.dialects.check import ops
from dimopt.interp import Frame, Tensor, Trap
from dimopt.interp.comparison import difference
from dimopt.ir import EXECUTE


@EXECUTE.model(ops.ExpectTrueOp, ops.ExpectFalseOp, ops.ExpectAllTrueOp)
def expect_truth(op: ops.ExpectOp, frame: Frame) -> None:
    value = frame.tensor(op.operands[-1])
    truth = Tensor(value.data.astype(bool), value.undefined)
    wanted = Tensor(np.full(value.shape, not isinstance(op, ops.ExpectFalseOp)))
    if reason := difference(truth, wanted):
        raise Trap(f"failed: {reason}")


@EXECUTE.model(ops.ComparesOperands, ops.ComparesWithValue)
def expect_equal(op: ops.ComparesOperands | ops.ComparesWithValue, frame: Frame) -> None:
    is_constant = isinstance(op, ops.ComparesWithValue)
    wanted = (
        frame.machine.constant(op.attributes["value"])
        if is_constant
        else frame.tensor(op.operands[-1])
    )
    found = frame.tensor(op.lhs)
    if isinstance(op, ops.Tolerant):
        reason = difference(found, wanted, op.atol, op.rtol)
    else:
        reason = difference(found, wanted, signed_zeros=True)
    if reason:
        raise Trap(f"failed: {reason}")
