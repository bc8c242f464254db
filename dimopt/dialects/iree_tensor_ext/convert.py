"""What mlir19 says in place of the ops that came after it."""

from __future__ import annotations

from dimopt.dialects.iree_tensor_ext.ops import BitCastOp
from dimopt.dialects.util.convert import change_kind
from dimopt.ir import CONVERT, Era
from dimopt.ir.registry import op_class


@CONVERT.model(BitCastOp)
def bitcast_in_flow(op: BitCastOp, era: Era) -> None:
    if not era & op.known_in:
        change_kind(op, op_class("flow.tensor.bitcast"))
