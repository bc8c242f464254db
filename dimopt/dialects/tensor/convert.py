"""Moves tensor ops between eras. The later ones refuse some of what the earlier let pass."""

from __future__ import annotations

from dimopt.dialects.tensor import ops
from dimopt.dialects.tensor.build import readable_slice_fields
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.slices import SliceOp, overrun
from dimopt.ir import CONVERT, DYNAMIC, SINCE_MLIR22, Era, TensorType, split_mixed
from dimopt.rewrite import Builder, Rewriter


@CONVERT.model(ops.ExtractSliceOp, ops.InsertSliceOp, ops.ParallelInsertSliceOp)
def readable_slice(op: SliceOp, era: Era) -> None:
    """Since mlir22 static offsets must be in bounds, even those of a slice of nothing."""
    whole = (op.dest if isinstance(op, ops.InsertSliceLike) else op.operands[0]).type
    lists = op.mixed_offsets, op.mixed_sizes, op.mixed_strides
    if not (era & SINCE_MLIR22 and (problem := overrun(shape_of(whole), *lists))):
        return
    if 0 not in op.static_sizes or not isinstance(whole, TensorType) or not op.results:
        raise op.error(f"cannot be written in {era.label}: {problem}")
    Rewriter.before(op).update(op, **readable_slice_fields(Builder.before(op), whole, *lists))


@CONVERT.model(ops.ExpandShapeOp)
def exact_output_shape(op: ops.ExpandShapeOp, era: Era) -> None:
    """Since mlir22 the sizes must agree with the type, and have a value for each `?`."""
    if era & SINCE_MLIR22:
        b = Rewriter.before(op)
        pairs = zip(op.result.type.shape, op.mixed_output_shape, strict=True)
        static, dynamic = split_mixed(
            [b.index(entry) if size is None else size for size, entry in pairs]
        )
        b.update(op, static_output_shape=static, output_shape=dynamic)


@CONVERT.model(ops.PadOp)
def no_negative_padding(op: ops.PadOp, era: Era) -> None:
    if era is Era.MLIR24 and any(
        DYNAMIC < width < 0 for width in (*op.static_low, *op.static_high)
    ):
        raise op.error(f"cannot be written in {era.label}, where padding must be non-negative")
