"""A tensor has the sizes of the buffer that it is read from or written to."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.bufferization import ops
from dimopt.ir import FACTS

FACTS.model(ops.AllocTensorOp)(sized_results)


@FACTS.model(ops.Transfer)
def transfer(op: ops.Transfer, known: Known) -> None:
    known.same_shape((*op.operands, *op.results))
