"""Simplifies `linalg.pack` and `linalg.unpack` on tensors."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.linalg import ops
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import ExtractSliceOp
from dimopt.dialects.tensor.retyping import NOTHING_TO_LEARN, rebuilt, resized_splat, uncast
from dimopt.dialects.tensor.slice_patterns import is_plain_window
from dimopt.dialects.tensor.tracing import same_size
from dimopt.ir import FOLD, Value, constant_int, constant_of, split_mixed
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern


@FOLD.model(ops.RelayoutOp)
def packed_splat(op: ops.RelayoutOp) -> Folded:
    """pack(dense<c>) -> dense<c> unless it pads with something else, and the same for unpack."""
    splat = resized_splat(op.source, op.dest.type)
    padding = op.padding_value if isinstance(op, ops.PackOp) else None
    if splat and padding and (splat.splat is None or splat.splat is not constant_of(padding)):
        return None
    return splat


def _undoes(op: ops.RelayoutOp, first: ops.RelayoutOp) -> bool:
    """Whether the two have the same tiles, and `op` gives back the shape that `first` took."""
    return (
        first.source.type is op.dest.type
        and first.inner_dims_pos == op.inner_dims_pos
        and list(first.outer_order) == list(op.outer_order)
        and all(map(same_size, first.tiles, op.tiles))
        and all(same_size((first.source, axis), (op.dest, axis)) for axis in _free_axes(op))
    )


def _free_axes(op: ops.RelayoutOp) -> list[int]:
    """The axes of the result whose size the destination decides, and not the source or a tile."""
    if isinstance(op, ops.PackOp):
        return [op.outer_order.index(axis) for axis in op.inner_dims_pos]
    return list(op.inner_dims_pos)


@FOLD.model(ops.UnPackOp)
def unpack_of_pack(op: ops.UnPackOp) -> Folded:
    """unpack(pack(x)) -> x."""
    first = op.source.op
    return first.source if isinstance(first, ops.PackOp) and _undoes(op, first) else None


@FOLD.model(ops.PackOp)
def pack_of_unpack(op: ops.PackOp) -> Folded:
    """pack(unpack(x)) -> x, if the pack does not pad, and so the unpack dropped nothing."""
    first = op.source.op
    is_inverse = isinstance(first, ops.UnPackOp) and not op.padding_value and _undoes(op, first)
    return first.operands[0] if first and is_inverse else None


@pattern(ops.PackOp)
def needless_padding_value(op: ops.PackOp, rewriter: Rewriter) -> Outcome:
    """pack(x : 32, tiles of 8, padding c) -> pack(x, tiles of 8)."""
    if not op.padding_value:
        return Miss("it has no padding value")
    for axis, tile, place in zip(op.inner_dims_pos, op.tiles, _free_axes(op), strict=True):
        size, count = op.source.type.shape[axis], op.dest.type.shape[place]
        if size is None or not isinstance(tile, int) or size % tile:
            return Miss("the last tile of axis {} may not be full", axis)
        if op.allows_spare_tiles and count != size // tile:
            return Miss("axis {} may have tiles of only padding", axis)
    rewriter.update(op, padding_value=None)
    return DONE


@pattern(ops.RelayoutOp)
def sharpen_relayout(op: ops.RelayoutOp, rewriter: Rewriter) -> Outcome:
    """pack(cast(x : 4x?), into y : ?x?x8) -> cast(pack(x, into cast(y to 4x?x8))), and unpack."""
    if op.result is None:
        return Miss("it works on memrefs")
    operands: list[Value[Any]] = [op.source, op.dest]
    sources = [uncast(value) for value in operands]
    shapes = [list(source.type.shape) for source in sources]
    plain, packed = shapes if isinstance(op, ops.PackOp) else shapes[::-1]
    for place, axis in enumerate(op.outer_order):
        if axis not in op.inner_dims_pos:
            if plain[axis] is None:
                plain[axis] = packed[place]
            elif packed[place] is None:
                packed[place] = plain[axis]
    types = [each.type.with_shape(shape) for each, shape in zip(sources, shapes, strict=True)]
    if types == [value.type for value in operands]:
        return NOTHING_TO_LEARN
    # A tile must be a number exactly where the packed type has one.
    sized = zip(op.tiles, packed[len(plain) :], strict=True)
    static, dynamic = split_mixed([tile if size is None else size for tile, size in sized])
    tiles = {"static_inner_tiles": static, "inner_tiles": dynamic}
    trial = op.clone()
    trial.update(**tiles)
    is_valid = trial.is_valid_on([*types, *trial.operand_types[2:]])
    trial.erase()
    if not is_valid:
        return Miss("the static sizes disagree")
    source, dest = (tensor.cast(rewriter, *pair) for pair in zip(sources, types, strict=True))
    sharper = rebuilt(op, rewriter, dest.type, source=source, dest=dest, **tiles)
    return tensor.cast(rewriter, sharper, op.result.type)


@pattern(ops.UnPackOp)
def overwritten_destination(op: ops.UnPackOp, rewriter: Rewriter) -> Outcome:
    """unpack(x, into op(outs y)) -> unpack(x, into y)."""
    producer = op.dest.op
    if not isinstance(producer, ops.DestinationOp):
        return Miss("its destination is not the result of a linalg op")
    rewriter.update(op, dest=producer.outs[op.dest.index])
    return DONE


def _only_cuts_last_tiles(op: ExtractSliceOp, unpack: ops.UnPackOp) -> bool:
    if not is_plain_window(op) or any(constant_int(offset) != 0 for offset in op.mixed_offsets):
        return False
    tiles = dict(zip(unpack.inner_dims_pos, unpack.tiles, strict=True))
    for axis, count in zip(unpack.outer_order, unpack.source.type.shape, strict=False):
        size, tile = op.mixed_sizes[axis], tiles.get(axis)
        if tile is None:
            if not same_size(size, (op.source, axis)):
                return False
        elif not (isinstance(size, int) and isinstance(tile, int) and -(-size // tile) == count):
            return False
    return True


@pattern(ExtractSliceOp)
def slice_of_unpack(op: ExtractSliceOp, rewriter: Rewriter) -> Outcome:
    """unpack(x, into y)[s] -> unpack(x, into y[s]), if the slice cuts only into the last tiles."""
    unpack = op.source.op
    if not (isinstance(unpack, ops.UnPackOp) and op.source.has_one_use):
        return Miss("its source is not an unpack with no other user")
    if not _only_cuts_last_tiles(op, unpack):
        return Miss("it may drop more than a part of the last tiles")
    dest = rebuilt(op, rewriter, op.result.type, source=unpack.dest)
    return rebuilt(unpack, rewriter, dest.type, dest=dest)
