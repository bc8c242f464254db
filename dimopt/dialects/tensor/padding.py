"""How the tensor ops are padded."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from dimopt.analysis.shapes import Size, product
from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.dialects.tensor.tracing import trace_size
from dimopt.interfaces.padded_layouts import merged, regrouped
from dimopt.interfaces.padding import Boundary, Layout, Padded, Padder, pass_through, zero_of
from dimopt.ir import (
    PADDING,
    OpFoldResult,
    TensorType,
    Value,
    constant_int,
    constant_of,
    is_speculatable,
    shape_of_mixed,
    split_mixed,
)

PADDING.model(ops.CastOp)(pass_through)


def _uniform(value: Value) -> Padded:
    assert isinstance(value.type, TensorType)
    return Padded(value, (None,) * value.type.rank)


def _real_numbers(padder: Padder, numbers: Sequence[OpFoldResult]) -> list[OpFoldResult]:
    """Offsets, strides or widths as they were, and static where the dims make them so."""

    def real(number: OpFoldResult) -> OpFoldResult:
        if isinstance(number, int):
            return number
        size = padder.size(number)
        is_static = size is not None and size.constant is not None and size.constant >= 0
        return size.offset if size and is_static else padder.real(number)

    return [*map(real, numbers)]


@PADDING.model(ops.EmptyOp)
def empty(op: ops.EmptyOp, padder: Padder) -> None:
    padder.define(op.result, _uniform(padder.undefined(op.result)))


@PADDING.model(ops.SplatOp)
def splat(op: ops.SplatOp, padder: Padder) -> None:
    padder.define(op.aggregate, _uniform(_splat(padder, op.aggregate, padder.real(op.input))))


def _splat(padder: Padder, like: Value, element: Value) -> Value:
    sizes = padder.padded_sizes(like)
    type_ = TensorType(shape_of_mixed(sizes), element.type)
    op = ops.SplatOp.create(input=element, dynamic_sizes=split_mixed(sizes)[1], aggregate=type_)
    return padder.b.insert(op).aggregate


@PADDING.model(ops.DimOp)
def dim(op: ops.DimOp, padder: Padder) -> None:
    """Gives the real size, from the scalar that made the tensor where there is one."""
    if op.axis is None:
        padder.keep(op)
        return
    origin = trace_size(op.source, op.axis)
    if isinstance(origin, Value):
        size = padder.real(origin)
    elif isinstance(origin, int):
        size = padder.b.index(origin)
    elif padder.padded_form(origin[0]):
        size = padder.b.index(padder.real_size(padder.shape(origin[0])[origin[1]]))
    else:
        size = build.size_value(padder.b, (padder.real(origin[0]), origin[1]))
    padder.define(op.result, size)


@PADDING.model(ops.ExtractOp)
def element(op: ops.ExtractOp, padder: Padder) -> None:
    """In a tail the indices may be anything, so it reads the first element instead."""
    source = padder.real(op.tensor) if padder.padded_form(op.tensor) is None else None
    source = source or padder.with_prefixes(op.tensor, range(len(op.indices))).value
    if padder.may_run_only_tails and not op.tensor.type.element_count:
        raise Boundary("its body reads a tensor that might be empty")
    indices = [padder.guard(index, 0) for index in op.indices]
    twin = ops.ExtractOp.create(tensor=source, indices=indices)
    padder.define(op.result, padder.b.insert(twin).result)


@PADDING.model(ops.CollapseShapeOp, ops.ExpandShapeOp, ops.ReshapeOp)
def reshape(op: ops.CollapseShapeOp | ops.ExpandShapeOp | ops.ReshapeOp, padder: Padder) -> None:
    """Collapses each run of axes that changes, and expands it again. Its layout carries over."""
    source, result = op.operands[0], op.results[0]
    old, new = padder.shape(source), padder.shape(result)
    runs = _matching_runs(old, new)
    had = padder.layouts(source)
    wanted: list[Layout | None] = [*had]
    layouts: list[Layout | None] = []
    for before, after in runs:
        if padder.padded_form(source) and all(had[axis] is None for axis in before):
            layouts += [None] * len(after)
            continue
        for axis in before:
            wanted[axis] = had[axis] or padder.prefix(old[axis])
        segments = [segment for axis in before for segment in wanted[axis] or ()]
        found = regrouped(padder, merged(padder, segments), [new[axis] for axis in after])
        if found is None:  # Lay the source out as the result needs it.
            found = [padder.prefix(new[axis]) for axis in after]
            flat = merged(padder, [new[axis] for axis in after])
            relaid = regrouped(padder, flat, [old[axis] for axis in before])
            if relaid is None:
                raise Boundary("it mixes real elements with a tail")
            wanted[before.start : before.stop] = relaid
        layouts += found
    form, b = padder.padded(source, tuple(wanted)), padder.b
    value = form.value
    if len(runs) < len(old):
        value = build.collapse_shape(b, value, [[*before] for before, _ in runs])
    if len(runs) < len(new):
        value = build.expand_shape(
            b, value, [[*after] for _, after in runs], padder.padded_sizes(result)
        )
    padder.define(result, Padded(value, tuple(layouts), form.tail))


def _matching_runs(old: Sequence[Size], new: Sequence[Size]) -> list[tuple[range, range]]:
    """The most runs of axes into which both shapes can be cut, with equal counts of elements."""
    if product(old) != product(new):
        raise Boundary("its shapes are not known to have the same number of elements")
    if not old or not new:
        return []
    cuts = [(0, 0)]
    for i in range(1, len(old)):
        start, other = cuts[-1]
        count = product(old[start:i])
        ends = (j for j in range(other + 1, len(new)) if product(new[other:j]) == count)
        if count != 0 and (j := next(ends, None)) is not None:
            cuts.append((i, j))
    cuts.append((len(old), len(new)))
    return [(range(i, k), range(j, n)) for (i, j), (k, n) in pairwise(cuts)]


def _cut_axes(op: SliceOp, whole: Value, part: Value, padder: Padder) -> dict[int, Size]:
    """The size of the slice along each axis of which it does not take all."""
    sizes = dict.fromkeys(range(len(op.static_sizes)), Size.of(1))
    sizes.update(zip(op.kept_axes, padder.shape(part), strict=True))
    cut = {}
    for axis, extent in enumerate(padder.shape(whole)):
        offset, stride = padder.size(op.mixed_offsets[axis]), padder.size(op.mixed_strides[axis])
        if sizes[axis] != extent or offset != 0 or stride != 1:
            cut[axis] = sizes[axis]
        if (end := _end_of(op, axis, sizes[axis], padder)) and padder.never_fits(end, extent):
            raise Boundary("at these sizes its slice would be out of bounds")
    return cut


def _end_of(op: SliceOp, axis: int, size: Size, padder: Padder) -> Size | None:
    """One past the last position of the slice along an axis, if it goes forward."""
    offset, stride = padder.size(op.mixed_offsets[axis]), constant_int(op.mixed_strides[axis])
    if offset is None or stride is None or stride <= 0:
        return None
    return offset + (size - 1) * stride + 1


def _has_room(op: SliceOp, axis: int, size: Size, extent: Size, padder: Padder) -> bool:
    """The padded slice starts at the real offset, which in `x[-n:]` is past the padded one."""
    offset, end = padder.size(op.mixed_offsets[axis]), _end_of(op, axis, size, padder)
    if offset is None or end is None:
        return False
    return padder.is_monotone(offset) and padder.always_fits(end, extent)


def _slice_sizes(op: SliceOp, part: Value, padder: Padder) -> list[OpFoldResult]:
    sizes = dict(zip(op.kept_axes, padder.padded_sizes(part), strict=True))
    return [sizes.get(axis, 1) for axis in range(len(op.static_sizes))]


@PADDING.model(ops.ExtractSliceOp)
def extract_slice(op: ops.ExtractSliceOp, padder: Padder) -> None:
    """Takes a longer slice from the same place, if that cannot leave the source."""
    cut, extents = _cut_axes(op, op.source, op.result, padder), padder.shape(op.source)
    for axis, size in cut.items():
        if padder.grows(size) and not _has_room(op, axis, size, extents[axis], padder):
            raise Boundary("a longer slice might run past the end of its source")
    if not padder.padded_form(op.source) and any(padder.grows(extents[axis]) for axis in cut):
        padder.keep(op)  # It is cheaper to pad the part.
        return
    source = padder.with_prefixes(op.source, cut)
    offsets, strides = (_real_numbers(padder, n) for n in (op.mixed_offsets, op.mixed_strides))
    sizes = _slice_sizes(op, op.result, padder)
    value = build.extract_slice(padder.b, source.value, offsets, sizes, strides, op.kept_axes)
    layouts = [padder.prefix(cut[a]) if a in cut else source.layouts[a] for a in op.kept_axes]
    padder.define(op.result, Padded(value, tuple(layouts)))


@PADDING.model(ops.InsertSliceOp)
def insert_slice(op: ops.InsertSliceOp, padder: Padder) -> None:
    """The source's tail may land only on the tail of the destination."""
    cut, extents = _cut_axes(op, op.dest, op.source, padder), padder.shape(op.dest)
    for axis, size in cut.items():
        offset, stride = padder.size(op.mixed_offsets[axis]), padder.size(op.mixed_strides[axis])
        if padder.grows(size) and not (
            offset is not None
            and offset + size == extents[axis]
            and stride == 1
            and padder.is_monotone(offset)
        ):
            raise Boundary("its tail would overwrite real elements")
    had = dict(zip(op.kept_axes, padder.layouts(op.source), strict=True))
    layouts = [
        (None if axis in cut else own or had.get(axis)) or padder.prefix(extents[axis])
        for axis, own in enumerate(padder.layouts(op.dest))
    ]
    inner = [padder.prefix(cut[axis]) if axis in cut else layouts[axis] for axis in op.kept_axes]
    source, dest = padder.padded(op.source, tuple(inner)), padder.padded(op.dest, tuple(layouts))
    offsets, strides = (_real_numbers(padder, n) for n in (op.mixed_offsets, op.mixed_strides))
    sizes = _slice_sizes(op, op.source, padder)
    value = build.insert_slice(padder.b, source.value, dest.value, offsets, sizes, strides)
    padder.define(op.result, Padded(value, tuple(layouts)))


@PADDING.model(ops.ConcatOp)
def concat(op: ops.ConcatOp, padder: Padder) -> None:
    """Each piece goes to its real offset, and so overwrites the tail of the piece before it."""
    b, shape = padder.b, padder.shape(op.result)
    lengths = [padder.shape(piece)[op.dim] for piece in op.inputs]
    for piece, length in zip(op.inputs, lengths, strict=True):
        if padder.shape(piece) != (*shape[: op.dim], length, *shape[op.dim + 1 :]):
            raise Boundary("the sizes of its pieces are not known to be equal")
    if sum(lengths, Size.of(0)) != shape[op.dim]:
        raise Boundary("its size is not known to be the sum of its pieces' sizes")
    by_axis = zip(shape, *map(padder.layouts, op.inputs), strict=True)
    layouts = [next(filter(None, had), None) or padder.prefix(size) for size, *had in by_axis]
    pieces = []
    for piece, length in zip(op.inputs, lengths, strict=True):
        layouts[op.dim] = padder.prefix(length)
        pieces.append(padder.padded(piece, tuple(layouts)).value)
    layouts[op.dim] = padder.prefix(shape[op.dim])
    sizes, element = padder.padded_sizes(op.result), op.result.type.element
    value: Value
    if any(map(padder.grows, lengths[:-1])):
        value, start = _splat(padder, op.result, b.materialize(zero_of(element))), Size.of(0)
        offsets: list[OpFoldResult] = [0] * len(sizes)
        for padded, length in zip(pieces, lengths, strict=True):
            offsets[op.dim], sizes[op.dim] = padder.real_size(start), padder.padded_size(length)
            value = build.insert_slice(b, padded, value, offsets, sizes, [1] * len(sizes))
            start += length
    else:
        type_ = TensorType(shape_of_mixed(sizes), element)
        value = b.insert(ops.ConcatOp.create(dim=op.dim, inputs=pieces, result=type_)).result
    padder.define(op.result, Padded(value, tuple(layouts)))


@PADDING.model(ops.PadOp)
def border(op: ops.PadOp, padder: Padder) -> None:
    """The high border begins at the real size, so the source's tail takes the border's value."""
    block, shape = op.region.entry, padder.shape(op.source)
    filler = block.terminator.operands[0]
    constant = constant_of(filler)
    is_computed = constant is None and filler.block is block
    if is_computed or not all(map(is_speculatable, block.ops[:-1])):
        raise Boundary("its border is computed")
    lows, highs = ([padder.size(n) for n in side] for side in (op.mixed_low, op.mixed_high))
    widened = []
    for axis, (low, high) in enumerate(zip(lows, highs, strict=True)):
        if low is None or high is None or padder.grows(low) or padder.grows(high):
            raise Boundary("the width of its border depends on a padded dim, or on data")
        if low + shape[axis] + high != padder.shape(op.result)[axis]:
            raise Boundary("its size is not known to be that of its source and border")
        widened += [axis] if low != 0 or high != 0 else []
    source = padder.with_prefixes(op.source, widened)
    value = padder.real(filler) if constant is None else padder.b.materialize(constant)
    masked = [axis for axis in widened if padder.grows(shape[axis]) and highs[axis] != 0]
    source = padder.masked(source, masked, value)
    low_widths, high_widths = (_real_numbers(padder, n) for n in (op.mixed_low, op.mixed_high))
    padded_shape = shape_of_mixed(padder.padded_sizes(op.result))
    result = build.pad(padder.b, source.value, low_widths, high_widths, value, padded_shape).result
    sizes = padder.shape(op.result)
    layouts = [
        padder.prefix(sizes[n]) if n in widened else own for n, own in enumerate(source.layouts)
    ]
    padder.define(op.result, Padded(result, tuple(layouts)))
