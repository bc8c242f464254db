"""The differences between the eras of iree_linalg_ext, beyond spelling."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext.ops import GatherOp, IndexOp, ScatterOp, SortOp
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import CONVERT, UNTIL_MLIR19, Era, TensorType, Value
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder


@CONVERT.model(SortOp)
def sort_with_or_without_inputs(op: SortOp, era: Era) -> None:
    if era is Era.MLIR24:
        op.update(inputs=op.unsorted)
        return
    builder, outputs = Builder.before(op), list[Value]()
    for source, output in zip(op.unsorted, op.outputs, strict=True):
        if isinstance(output.type, TensorType):
            outputs.append(tensor.cast(builder, source, output.type))
        else:
            if source is not output:
                builder.insert(op_class("memref.copy")([source, output]))
            outputs.append(output)
    op.update(inputs=(), outputs=outputs)


@CONVERT.model(IndexOp)
def index_in_attention(op: IndexOp, era: Era) -> None:
    if era & UNTIL_MLIR19 and op.block.owner.name != "iree_linalg_ext.custom_op":
        raise op.error(f"cannot be written in {era.label}, where attention has no counters")


@CONVERT.model(GatherOp)
def refuse_mask(op: GatherOp | ScatterOp, era: Era) -> None:
    if op.mask and era is not Era.MLIR24:
        raise op.error(f"cannot be written in {era.label}, which has no mask for it")


@CONVERT.model(ScatterOp)
def scatter_with_one_batch_axis(op: ScatterOp, era: Era) -> None:
    refuse_mask(op, era)
    builder = Builder.before(op)
    if not era & UNTIL_MLIR19:
        indexed = op.updates.type.shape[op.batch_rank : op.rank_left_by_slices]
        if indexed and (indexed != (1,) or op.index_depth != 1):
            raise op.error(
                f"cannot be written in {era.label}, where a slice cannot extend along an indexed axis"
            )
    elif op.batch_rank != 1 or (op.indices.type.rank == 1 and not op.results):
        raise op.error(f"cannot be written in {era.label}, where the indices must have two axes")
    elif op.indices.type.rank == 1:
        sizes = [*tensor.sizes(builder, op.indices), 1]
        op.update(indices=tensor.expand_shape(builder, op.indices, [[0, 1]], sizes))
