"""Moving tensors to and from buffers at run time."""

from __future__ import annotations

from dimopt.dialects.iree_codegen.ops import LoadFromBufferOp, StoreToBufferOp
from dimopt.dialects.memref.execute import copy
from dimopt.interp import Frame, Tensor
from dimopt.ir import EXECUTE

EXECUTE.model(StoreToBufferOp)(copy)


@EXECUTE.model(LoadFromBufferOp)
def load_from_buffer(op: LoadFromBufferOp, frame: Frame) -> Tensor:
    return frame.tensor(op.buffer)
