"""Facts of `vscale`, and of the sizes of the tensors that vectors are written to."""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.analysis.facts.sizes import as_index
from dimopt.analysis.lattice import MAX_SIZE
from dimopt.analysis.progression import between
from dimopt.dialects.vector.masks import MaskOp
from dimopt.dialects.vector.memory import BaseWrite
from dimopt.dialects.vector.ops import VectorScaleOp
from dimopt.ir import FACTS


@FACTS.model(VectorScaleOp)
def positive_scale(op: VectorScaleOp, known: Known) -> None:
    known.bound(op.result, as_index(between(1, MAX_SIZE)))


@FACTS.model(BaseWrite)
def written_tensor(op: BaseWrite, known: Known) -> None:
    if op.results:
        known.same_shape([op.base, *op.results])


@FACTS.model(MaskOp)
def masked_write(op: MaskOp, known: Known) -> None:
    if op.results and isinstance(write := op.masked, BaseWrite):
        known.same_shape([write.base, *op.results])
