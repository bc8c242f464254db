"""The differences between the eras of iree_linalg_ext, beyond spelling."""

from __future__ import annotations

from dimopt.dialects.arith.build import binary, compare, select
from dimopt.dialects.arith.casts import IndexCastOp
from dimopt.dialects.arith.ops import AddIOp
from dimopt.dialects.iree_linalg_ext.ops import GatherOp, Im2colOp, IndexOp, ScatterOp, SortOp
from dimopt.dialects.linalg.build import generic
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import (
    CONVERT,
    INDEX,
    UNTIL_MLIR19,
    AffineMap,
    Block,
    Era,
    TensorType,
    Value,
)
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder, Rewriter


@CONVERT.model(SortOp)
def sort_with_or_without_inputs(op: SortOp, era: Era) -> None:
    if era is Era.MLIR24:
        Rewriter.before(op).update(op, inputs=op.unsorted)
        return
    builder, outputs = Builder.before(op), list[Value]()
    for source, output in zip(op.unsorted, op.outputs, strict=True):
        if isinstance(output.type, TensorType):
            outputs.append(tensor.cast(builder, source, output.type))
        else:
            if source is not output:
                builder.insert(op_class("memref.copy")([source, output]))
            outputs.append(output)
    Rewriter.before(op).update(op, inputs=(), outputs=outputs)


@CONVERT.model(IndexOp)
def index_in_attention(op: IndexOp, era: Era) -> None:
    if era & UNTIL_MLIR19 and op.block.owner.name != "iree_linalg_ext.custom_op":
        raise op.error(f"cannot be written in {era.label}, where attention has no counters")
    if era is Era.MLIR22 and op.block.owner.name == "iree_linalg_ext.online_attention":
        raise op.error(f"cannot be written in {era.label}, where online attention has no counters")


@CONVERT.model(Im2colOp)
def im2col_with_or_without_orders(op: Im2colOp, era: Era) -> None:
    if (op.size_groups is not None) != (era is Era.MLIR24):
        raise op.error(f"cannot be written in {era.label}, which says its offsets in another way")
    k_order = op.input_k_perm or range(len(op.window_axes))
    orders = {"input_k_perm": k_order, "output_perm": op.output_order}
    if not era & UNTIL_MLIR19:
        Rewriter.before(op).update(op, **orders)
    elif all([*order] == sorted(order) for order in orders.values()):
        Rewriter.before(op).update(op, **dict.fromkeys(orders))
    else:
        raise op.error(f"cannot be written in {era.label}, where it permutes no axes")


@CONVERT.model(GatherOp)
def refuse_mask(op: GatherOp | ScatterOp, era: Era) -> None:
    if op.mask and era is not Era.MLIR24:
        raise op.error(f"cannot be written in {era.label}, which has no mask for it")


def _index_for_each_element(b: Builder, op: ScatterOp) -> Value:
    """Indices for a batch that takes in the axes along which the slices extend."""
    rank, depth, element = op.rank_left_by_slices, op.index_depth, op.indices.type.element

    def add_offsets(block: Block) -> list[Value]:
        inner, index = b.at(block), block.arguments[0]

        def index_of(loop: int) -> Value:
            return inner.insert(op_class("linalg.index").create(dim=loop)).results[0]

        column, offset = index_of(rank), inner.index(0)
        for loop, axis in enumerate(range(depth - rank + 1, depth), 1):
            is_it = compare(inner, "eq", column, op.dimension_map.index(axis))
            offset = select(inner, is_it, index_of(loop), offset)
        if element is not INDEX:
            offset = inner.value(IndexCastOp([offset], [element]))
        return [binary(inner, AddIOp, index, offset)]

    sizes = [tensor.dim(b, op.updates, axis) for axis in range(rank)]
    maps = [AffineMap.of_dims(rank + 1, [0, rank]), AffineMap.identity(rank + 1)]
    empty = tensor.empty(b, [*sizes, depth], element)
    return b.insert(generic([op.indices], [empty], maps, add_offsets)).results[0]


@CONVERT.model(ScatterOp)
def scatter_with_the_batch_of_its_era(op: ScatterOp, era: Era) -> None:
    refuse_mask(op, era)
    b = Rewriter.before(op)
    if era & UNTIL_MLIR19:
        if op.batch_rank != 1 or (op.indices.type.rank == 1 and not op.results):
            raise op.error(f"cannot be written in {era.label}, where indices must have two axes")
        if op.indices.type.rank == 1:
            sizes = [*tensor.sizes(b, op.indices), 1]
            b.update(op, indices=tensor.expand_shape(b, op.indices, [[0, 1]], sizes))
        return
    extents = op.updates.type.shape[op.batch_rank : op.rank_left_by_slices]
    if extents and (extents != (1,) or op.index_depth != 1):
        if not op.results or max(op.dimension_map) >= op.index_depth:
            raise op.error(
                f"cannot be written in {era.label}, where no slice extends along an indexed axis"
            )
        b.update(op, indices=_index_for_each_element(b, op))
