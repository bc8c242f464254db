"""The sizes that the operands of these ops must share. Attention's come from its loops."""

from __future__ import annotations

from dimopt.analysis.facts import Known, sizes_of
from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.iree_linalg_ext.attention import IndexOp
from dimopt.dialects.iree_linalg_ext.im2col import Im2colOp
from dimopt.dialects.iree_linalg_ext.indexed import GatherOp, ScatterOp
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp, TopkOp
from dimopt.dialects.linalg.facts import counts_loop
from dimopt.ir import FACTS, Value

FACTS.model(Im2colOp)(sized_results)


@FACTS.model(IndexOp)
def index(op: IndexOp, known: Known) -> None:
    counts_loop(op, op.dim, known)


def _reduces(known: Known, whole: Value, axis: int, reduced: Value) -> None:
    sizes = sizes_of(whole)
    known.has_sizes(reduced, sizes[:axis] + sizes[axis + 1 :])


@FACTS.model(ScanOp)
def scan(op: ScanOp, known: Known) -> None:
    sized_results(op, known)
    known.same_shape((op.input, op.output))
    _reduces(known, op.input, op.dimension, op.accumulator)


@FACTS.model(SortOp)
def sort(op: SortOp, known: Known) -> None:
    sized_results(op, known)
    known.same_shape(op.operands)


@FACTS.model(TopkOp)
def topk(op: TopkOp, known: Known) -> None:
    sized_results(op, known)
    known.same_shape(op.ins)
    known.same_shape(op.outs)
    for axis, sizes in enumerate(zip(sizes_of(op.values), sizes_of(op.output_values), strict=True)):
        if axis != op.dimension:
            known.equal(*sizes)


@FACTS.model(ArgCompareOp)
def arg_compare(op: ArgCompareOp, known: Known) -> None:
    sized_results(op, known)
    known.same_shape(filter(None, (op.input_value, op.input_index)))
    for output in op.outs:
        _reduces(known, op.input_value, op.dimension, output)


@FACTS.model(GatherOp, ScatterOp)
def indexed(op: GatherOp | ScatterOp, known: Known) -> None:
    sized_results(op, known)
    batch = sizes_of(op.slices)[: op.batch_rank]
    for rows in filter(None, (op.indices, op.mask)):
        for a, b in zip(batch, sizes_of(rows), strict=False):
            known.equal(a, b)
