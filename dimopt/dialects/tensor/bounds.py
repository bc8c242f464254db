"""Linear relations between the sizes of tensors. Memrefs share the models of their families."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.tensor.filled import GenerateOp, PadOp
from dimopt.dialects.tensor.ops import ConcatOp, RankOp
from dimopt.dialects.tensor.reshapes import CollapseLike, ExpandLike
from dimopt.dialects.tensor.sized import DimLike
from dimopt.ir import Operation, ShapedType
from dimopt.ir.interfaces import BOUNDS
from dimopt.ir.linear import Linear


@BOUNDS.model(DimLike)
def size_read(op: DimLike, it: Quantity, known: Constraints) -> None:
    known.add(known.this >= 0)
    if op.axis is not None:
        known.define(known.axis(op.source, op.axis))


@BOUNDS.model(RankOp)
def rank_read(op: Operation, it: Quantity, known: Constraints) -> None:
    known.add(known.this >= 0)
    if isinstance(type_ := op.operands[0].type, ShapedType):
        known.define(known[type_.rank])


@BOUNDS.model(PadOp)
def padded_size(op: PadOp, it: Quantity, known: Constraints) -> None:
    if it.axis is not None:
        border = known[op.mixed_low[it.axis]] + known[op.mixed_high[it.axis]]
        known.define(known.like(op.source) + border)


@BOUNDS.model(PadOp, GenerateOp)
def element_position(op: Operation, it: Quantity, known: Constraints) -> None:
    """The region is given the index of an element of the result."""
    if it.value.op is None:
        known.add(known.this >= 0)
        if isinstance(op, GenerateOp):
            size = op.size_of(op.result, it.value.index)
            known.add(known.this < known[size])


@BOUNDS.model(ConcatOp)
def joined_size(op: ConcatOp, it: Quantity, known: Constraints) -> None:
    sizes = [known.like(piece) for piece in op.inputs]
    for size in [sum(sizes, Linear.of(0))] if it.axis == op.dim else sizes:
        known.define(size)


@BOUNDS.model(CollapseLike)
def merged_size(op: CollapseLike, it: Quantity, known: Constraints) -> None:
    assert it.axis is not None
    known.define(known.product(*(known.axis(op.src, axis) for axis in op.reassociation[it.axis])))


@BOUNDS.model(ExpandLike)
def split_size(op: ExpandLike, it: Quantity, known: Constraints) -> None:
    """The sizes of a group multiply to the size that it came from."""
    for source_axis, group in enumerate(op.reassociation):
        if it.axis in group:
            whole = known.product(*(known[op.mixed_output_shape[axis]] for axis in group))
            known.add(whole.equals(known.axis(op.src, source_axis)))
