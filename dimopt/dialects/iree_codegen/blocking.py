"""A tensor that is loaded from a memref, or stored to one, is blocked with a view of it."""

from __future__ import annotations

from dimopt.dialects.iree_codegen.ops import LoadFromBufferOp, StoreToBufferOp
from dimopt.interfaces.blocking import AlignedAxes
from dimopt.ir import BLOCKING


@BLOCKING.model(LoadFromBufferOp, StoreToBufferOp)
class BufferAccessBlocking(AlignedAxes):
    accesses_memory = True
