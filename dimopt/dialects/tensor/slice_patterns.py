"""Simplifies slices. Slices of slices are left apart, as tiling made them."""

from __future__ import annotations

from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    has_constant_or_cast,
    rebuilt,
    refines,
    resized_splat,
    retyped,
    uncast,
    with_constants,
)
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.slices import SliceOp, overrun, slice_fields
from dimopt.dialects.tensor.tracing import same_size
from dimopt.ir import (
    DYNAMIC,
    FOLD,
    OpFoldResult,
    Shape,
    ShapedType,
    TensorType,
    Value,
    constant_int,
    shape_of_mixed,
)
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

Lists = tuple[list[OpFoldResult], list[OpFoldResult], list[OpFoldResult]]
"""Offsets, sizes and strides."""


def lists_of(op: SliceOp) -> Lists:
    return op.mixed_offsets, op.mixed_sizes, op.mixed_strides


def sharpened_lists(op: SliceOp, whole: Shape, part: Shape | None = None) -> Lists:
    """With numbers for constants, and for sizes that the slice is known to have as `part`.

    An offset stays a value if MLIR would find it out of bounds, which the code may never reach.
    """
    offsets, sizes = with_constants(op.mixed_offsets), with_constants(op.mixed_sizes)
    strides = with_constants(op.mixed_strides, least=DYNAMIC + 1)
    for axis, size in zip(op.kept_axes, part, strict=True) if part else ():
        if size is not None:
            sizes[axis] = size
    for axis, (offset, size_, stride) in enumerate(zip(*lists_of(op), strict=True)):
        if overrun((whole[axis],), [offsets[axis]], [sizes[axis]], [strides[axis]]):
            offsets[axis] = offset
            if isinstance(offset, int):
                sizes[axis], strides[axis] = size_, stride
    return offsets, sizes, strides


def _part_type(op: SliceOp, lists: Lists) -> ShapedType:
    return op.slice_type.with_shape(shape_of_mixed(lists[1][axis] for axis in op.kept_axes))


def _uncast_whole(op: SliceOp, whole: Value[TensorType]) -> Value[TensorType]:
    earlier = uncast(whole)
    return whole if earlier is whole or overrun(earlier.type.shape, *lists_of(op)) else earlier


def is_plain_window(op: SliceOp) -> bool:
    """Whether the slice has every axis, and takes neighbouring elements on each."""
    has_every_axis = op.slice_type.rank == len(op.static_sizes)
    return has_every_axis and all(constant_int(stride) == 1 for stride in op.mixed_strides)


def covers(op: SliceOp, whole: Value) -> bool:
    """Whether the slice is all of `whole`, in order and with every axis."""
    return (
        all(constant_int(offset) == 0 for offset in op.mixed_offsets)
        and is_plain_window(op)
        and all(same_size(size, (whole, axis)) for axis, size in enumerate(op.mixed_sizes))
    )


def _same_slice(a: SliceOp, b: SliceOp) -> bool:
    """Whether both pick the same elements, each just once."""
    return lists_of(a) == lists_of(b) and all(map(constant_int, a.mixed_strides))


@FOLD.model(ops.ExtractSliceOp)
def known_slice(op: ops.ExtractSliceOp) -> Folded:
    """x[all] -> x; insert(y, x[s])[s] -> y; splat[s] -> splat."""
    if covers(op, op.source):
        return op.source
    if isinstance(insert := op.source.op, ops.InsertSliceOp) and _same_slice(op, insert):
        return insert.source
    return resized_splat(op.source, op.result.type)


@FOLD.model(ops.InsertSliceOp)
def trivial_insertion(op: ops.InsertSliceOp) -> Folded:
    """insert(y, x[all]) -> y; insert(y, x[none]) -> x; insert(x[s], x[s]) -> x."""
    if covers(op, op.dest):
        return op.source
    extract = op.source.op
    is_put_back = (
        isinstance(extract, ops.ExtractSliceOp)
        and extract.source is op.dest
        and _same_slice(op, extract)
    )
    return op.dest if is_put_back or 0 in op.static_sizes else None


@pattern(ops.InsertSliceOp)
def overwritten_insertion(op: ops.InsertSliceOp, rewriter: Rewriter) -> Outcome:
    """insert(z, insert(y, x[s])[s]) -> insert(z, x[s])."""
    if not (isinstance(earlier := op.dest.op, ops.InsertSliceOp) and _same_slice(op, earlier)):
        return Miss("the same slice was not just written")
    rewriter.update(op, dest=earlier.dest)
    return DONE


@pattern(ops.ExtractSliceOp)
def sharpen_extraction(op: ops.ExtractSliceOp, rewriter: Rewriter) -> Outcome:
    """cast(x)[%c0][%c4][%c1] -> cast(x[0][4][1])."""
    if not has_constant_or_cast(op):
        return NOTHING_TO_LEARN
    source = _uncast_whole(op, op.source)
    lists = sharpened_lists(op, source.type.shape)
    if source is op.source and lists == lists_of(op):
        return NOTHING_TO_LEARN
    return retyped(op, rewriter, _part_type(op, lists), source=source, **slice_fields(*lists))


@pattern(ops.CastOp)
def cast_of_extraction(op: ops.CastOp, rewriter: Rewriter) -> Outcome:
    """cast(x[0][%n][1] to 4) -> x[0][4][1]."""
    extract, type_ = op.source.op, op.dest.type
    if not (isinstance(extract, ops.ExtractSliceOp) and refines(type_, extract.result.type)):
        return Miss("it does not add sizes to a slice")
    lists = sharpened_lists(extract, extract.source.type.shape, shape_of(type_))
    if _part_type(extract, lists) is not type_:
        return Miss("the slice would not have type {}", type_)
    return rebuilt(extract, rewriter, type_, **slice_fields(*lists))


@pattern(ops.InsertSliceOp, ops.ParallelInsertSliceOp)
def sharpen_insertion(op: ops.InsertSliceLike, rewriter: Rewriter) -> Outcome:
    """insert(cast(y : 4), cast(x)[%c0][%n][%c1]) -> cast(insert(y, x[0][4][1]))."""
    if not has_constant_or_cast(op):
        return NOTHING_TO_LEARN
    dest = _uncast_whole(op, op.dest) if op.results else op.dest
    source = uncast(op.source)
    lists = sharpened_lists(op, dest.type.shape, source.type.shape)
    if dest is op.dest and lists == lists_of(op):
        return NOTHING_TO_LEARN
    part = _part_type(op, lists)
    # Nothing but insertions may stand in the region of a parallel one.
    outside = rewriter if op.results else rewriter.at(op.block.owner.block, op.block.owner)
    new_source = build.cast(outside, source if refines(part, source.type) else op.source, part)
    if op.results:
        return retyped(
            op, rewriter, dest.type, source=new_source, dest=dest, **slice_fields(*lists)
        )
    rewriter.update(op, source=new_source, **slice_fields(*lists))
    return DONE
