"""Simplifies the memref ops that show a layout, or view the memory under a new one."""

from __future__ import annotations

from dimopt.dialects.arith.casts import IndexCastOp
from dimopt.dialects.memref import build, ops
from dimopt.dialects.memref.retyping import uncast_view
from dimopt.dialects.memref.views import can_cast
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    retyped,
    with_constant_sizes,
    with_constants,
)
from dimopt.dialects.tensor.slice_patterns import lists_of
from dimopt.dialects.tensor.slices import slice_fields
from dimopt.ir import (
    DYNAMIC,
    FOLD,
    INDEX,
    AffineMap,
    MemRefType,
    OpFoldResult,
    StridedLayoutAttr,
    Type,
    Value,
    constant_int,
    shape_of_mixed,
)
from dimopt.ir.dominance import Dominance
from dimopt.ir.layouts import strided_layout
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern


def _static_metadata(type_: Type) -> list[int | None]:
    """The offset, the sizes and the strides of a strided memref; none for any other."""
    if isinstance(type_, MemRefType) and (layout := strided_layout(type_)):
        return [layout.offset, *type_.shape, *layout.strides]
    return []


@pattern(ops.ExtractStridedMetadataOp)
def static_metadata(op: ops.ExtractStridedMetadataOp, rewriter: Rewriter) -> Outcome:
    """The offset, sizes and strides that the type fixes are constants."""
    pairs = zip(op.results[1:], _static_metadata(op.source.type), strict=True)
    known = {result: number for result, number in pairs if result.users and number is not None}
    if not known:
        return Miss("no result that is used is static")
    for result, number in reversed(known.items()):
        rewriter.replace_uses(result, rewriter.constant(number))
    rewriter.listener.changed(op)
    return DONE


@pattern(ops.ExtractStridedMetadataOp)
def metadata_before_cast(op: ops.ExtractStridedMetadataOp, rewriter: Rewriter) -> Outcome:
    """metadata(cast(m)) -> metadata(m)."""
    cast = op.source.op
    if not (isinstance(cast, ops.CastOp) and _static_metadata(cast.source.type)):
        return Miss("the source is not cast from a strided memref")
    if not can_cast(cast.source.type, op.source.type):
        return Miss("the cast changes the stride of an axis of size 1")
    rewriter.update(op, source=cast.source)
    return DONE


@pattern(ops.ReinterpretCastOp)
def same_layout_again(op: ops.ReinterpretCastOp, rewriter: Rewriter) -> Outcome:
    """reinterpret(m, the offset, sizes and strides of m) -> m."""
    view: Value = op.source
    results: tuple[Value, ...] = ()
    if isinstance(metadata := view.op, ops.ExtractStridedMetadataOp):
        view, results = metadata.source, metadata.results[1:]
    known: list[OpFoldResult | None] = [*_static_metadata(view.type)]
    for place, result in enumerate(results):
        if known[place] is None:
            known[place] = result
    given = [entry for entries in lists_of(op) for entry in entries]
    if known != with_constants(given, least=DYNAMIC + 1) or not can_cast(view.type, op.result.type):
        return Miss("it may change the layout")
    return build.cast(rewriter, view, op.result.type)


@pattern(ops.ReinterpretCastOp)
def reinterpreted_view(op: ops.ReinterpretCastOp, rewriter: Rewriter) -> Outcome:
    """reinterpret(view(m)) -> reinterpret(m), since only the memory counts."""
    first = op.source.op
    views = ops.ReinterpretCastOp | ops.CastOp | ops.ExtractStridedMetadataOp | ops.SubViewOp
    if not isinstance(first, views) or (
        isinstance(first, ops.SubViewOp) and any(constant_int(o) != 0 for o in first.mixed_offsets)
    ):
        return Miss("the source is not a view from the start of another")
    rewriter.update(op, source=first.operands[0])
    return DONE


@pattern(ops.ReinterpretCastOp)
def constant_layout(op: ops.ReinterpretCastOp, rewriter: Rewriter) -> Outcome:
    """reinterpret(m, %c0, %c4, %c1) -> cast(reinterpret(m, 0, 4, 1))."""
    offsets, sizes = with_constants(op.mixed_offsets), with_constants(op.mixed_sizes)
    strides = with_constants(op.mixed_strides, least=DYNAMIC + 1)
    if (offsets, sizes, strides) == lists_of(op):
        return NOTHING_TO_LEARN
    old = op.result.type
    layout = StridedLayoutAttr(shape_of_mixed(strides), *shape_of_mixed(offsets))
    type_ = MemRefType(shape_of_mixed(sizes), old.element, layout, old.space)
    if 0 in layout.strides or not can_cast(type_, old):
        return Miss("{} cannot stand for the view", type_)
    return retyped(op, rewriter, type_, **slice_fields(offsets, sizes, strides))


@FOLD.model(ops.ViewOp)
def view_of_own_bytes(op: ops.ViewOp) -> Folded:
    """view(m, 0) -> m when the type is static and stays the same."""
    return op.source if constant_int(op.byte_shift) == 0 and not op.sizes else None


@pattern(ops.ViewOp)
def sharpen_view(op: ops.ViewOp, rewriter: Rewriter) -> Outcome:
    """view(cast(m), %c4) : ? -> cast(view(m) : 4)."""
    if (source := uncast_view(op.source)) is op.source:
        return with_constant_sizes(op, rewriter, "sizes")
    rewriter.update(op, source=source)
    return DONE


@FOLD.model(ops.TransposeOp)
def axes_in_order(op: ops.TransposeOp) -> Folded:
    """transpose(m, identity) -> m."""
    return op.source if op.permutation.is_identity else None


@pattern(ops.TransposeOp)
def transposed_twice(op: ops.TransposeOp, rewriter: Rewriter) -> Outcome:
    """transpose(transpose(m, p), q) -> transpose(m, p . q)."""
    if not isinstance(first := op.source.op, ops.TransposeOp):
        return Miss("the source is not a transpose")
    order = [first.source_axes[axis] for axis in op.source_axes]
    rewriter.update(op, source=first.source, permutation=AffineMap.of_dims(len(order), order))
    return DONE


@pattern(ops.MemorySpaceCastOp)
def one_change_of_space(op: ops.MemorySpaceCastOp, rewriter: Rewriter) -> Outcome:
    """space_cast(space_cast(m)) -> space_cast(m)."""
    if not isinstance(first := op.source.op, ops.MemorySpaceCastOp):
        return Miss("the source is not from another memory space")
    rewriter.update(op, source=first.source)
    return DONE


@pattern(ops.DimOp)
def dim_of_reshaped_view(op: ops.DimOp, rewriter: Rewriter) -> Outcome:
    """dim(reshape(m, shape), i) -> shape[i], read at the reshape, since `shape` may change."""
    if not isinstance(reshape := op.source.op, ops.ReshapeOp):
        return Miss("the source is not a reshape")
    if not Dominance().is_available(op.index, reshape):
        return Miss("the axis is not known until after the reshape")
    (rank,), axis = reshape.shape.type.shape, constant_int(op.index)
    is_in_range = rank is not None and axis is not None and 0 <= axis < rank
    if op.parent is not reshape.parent and not is_in_range:
        return Miss("a load that always runs could be out of bounds")
    there = rewriter.at(reshape.block, reshape.next)
    size = there.value(ops.LoadOp.create(memref=reshape.shape, indices=[op.index]))
    return size if size.type is INDEX else IndexCastOp([size], [INDEX])
