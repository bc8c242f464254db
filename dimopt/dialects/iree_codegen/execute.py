"""What the ops of `iree_codegen` do at run time."""

from __future__ import annotations

from dimopt.dialects.iree_codegen.ops import (
    FusionBarrierOp,
    LoadFromBufferOp,
    StoreToBufferOp,
    WorkgroupCountHintOp,
)
from dimopt.dialects.memref.execute import copy
from dimopt.dialects.util.execute import pass_through
from dimopt.interp import Frame, Tensor
from dimopt.ir import EXECUTE

EXECUTE.model(StoreToBufferOp)(copy)
EXECUTE.model(FusionBarrierOp)(pass_through)


@EXECUTE.model(WorkgroupCountHintOp)
def count_hint(op: WorkgroupCountHintOp, frame: Frame) -> None:
    """The grid was chosen from its operands before the dispatch began."""


@EXECUTE.model(LoadFromBufferOp)
def load_from_buffer(op: LoadFromBufferOp, frame: Frame) -> Tensor:
    return frame.tensor(op.buffer)
