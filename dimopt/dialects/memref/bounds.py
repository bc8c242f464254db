"""The sizes of memrefs follow the same rules as those of tensors."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.memref import ops
from dimopt.dialects.memref.strided import MetadataLike
from dimopt.dialects.scf.bounds import yielded_result
from dimopt.dialects.tensor.bounds import rank_read
from dimopt.ir.interfaces import BOUNDS

BOUNDS.model(ops.RankOp)(rank_read)
BOUNDS.model(ops.AllocaScopeOp)(yielded_result)


@BOUNDS.model(MetadataLike)
def metadata(op: MetadataLike, it: Quantity, known: Constraints) -> None:
    if it.value in op.sizes:
        known.define(known.axis(op.source, op.sizes.index(it.value)))
    elif (number := op.static_layout().get(it.value)) is not None:
        known.define(known[number])
