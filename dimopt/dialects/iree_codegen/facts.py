"""A tensor has the sizes of the buffer that it is read from or written to."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.iree_codegen.ops import FusionBarrierOp, LoadFromBufferOp, StoreToBufferOp
from dimopt.ir import FACTS

FACTS.model(FusionBarrierOp)(sized_results)


@FACTS.model(LoadFromBufferOp, StoreToBufferOp)
def transfer(op: LoadFromBufferOp | StoreToBufferOp, known: Known) -> None:
    known.same_shape((op.tensor, op.buffer))
