"""Simplifies `tensor.pad`: static widths and sizes, and pads of pads."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.dim_patterns import combined
from dimopt.dialects.tensor.filled import padded_shape
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    is_possible,
    merged_shape,
    rebuilt,
    refines,
    retyped,
    uncast,
    with_constants,
)
from dimopt.dialects.tensor.slice_patterns import is_plain_window
from dimopt.dialects.tensor.tracing import same_size
from dimopt.ir import (
    Operation,
    OpFoldResult,
    Shape,
    TensorType,
    Value,
    constant_int,
    effects_of,
    shape_of_mixed,
    shapes_compatible,
    split_mixed,
)
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

_SIZES_DISAGREE = Miss("the sizes do not add up to those of its type")


def border_value(op: Operation | None) -> Value | None:
    """The scalar that fills the whole border, if the op is a pad that has one and may be folded."""
    if not isinstance(op, ops.PadOp) or op.nofold:
        return None
    body = op.region.entry
    value = body.terminator.operands[0]
    return value if body.first is body.last and value.block is not body else None


def _is_zero(*widths: OpFoldResult) -> bool:
    return all(constant_int(width) == 0 for width in widths)


def _type_after(
    op: ops.PadOp, source: Shape, low: Sequence[OpFoldResult], high: Sequence[OpFoldResult]
) -> TensorType | None:
    """The op's type with the sizes that these widths imply, unless they contradict it."""
    type_, shape = op.result.type, padded_shape(source, low, high)
    if shapes_compatible(shape, type_.shape) and is_possible(shape):
        return type_.with_shape(merged_shape(shape, type_.shape))
    return None


def _width_fields(low: Sequence[OpFoldResult], high: Sequence[OpFoldResult]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, widths in (("low", low), ("high", high)):
        fields[f"static_{name}"], fields[name] = split_mixed(widths)
    return fields


@pattern(ops.CastOp)
def cast_of_pad(op: ops.CastOp, rewriter: Rewriter) -> Outcome:
    """cast(pad(x) to 4) -> pad(x) : 4."""
    pad = op.source.op
    if not (isinstance(pad, ops.PadOp) and refines(op.dest.type, pad.result.type)):
        return Miss("it does not add sizes to a pad")
    if not pad.result.has_one_use or pad.parent is not op.parent or effects_of(pad):
        return Miss("the pad cannot be moved to the cast")
    rewriter.replace(op, [rebuilt(pad, rewriter, op.dest.type)])
    rewriter.erase(pad)
    return DONE


@pattern(ops.PadOp)
def no_padding(op: ops.PadOp, rewriter: Rewriter) -> Outcome:
    """pad(x, 0, 0) -> x."""
    if op.nofold or not _is_zero(*op.mixed_low, *op.mixed_high):
        return Miss("it may add a border, or is marked 'nofold'")
    return build.cast(rewriter, op.source, op.result.type)


@pattern(ops.PadOp)
def sharpen_pad(op: ops.PadOp, rewriter: Rewriter) -> Outcome:
    """pad(cast(x), %c1, %c2) -> cast(pad(x, 1, 2))."""
    source = uncast(op.source)
    low, high = with_constants(op.mixed_low), with_constants(op.mixed_high)
    if source is op.source and (low, high) == (op.mixed_low, op.mixed_high):
        return NOTHING_TO_LEARN
    if (type_ := _type_after(op, source.type.shape, low, high)) is None:
        return _SIZES_DISAGREE
    return retyped(op, rewriter, type_, source=source, **_width_fields(low, high))


@pattern(ops.PadOp)
def pad_of_pad(op: ops.PadOp, rewriter: Rewriter) -> Outcome:
    """pad(pad(x, a, b), c, d) -> pad(x, a + c, b + d), when both pad with the same scalar."""
    first, value = op.source.op, border_value(op)
    if not (isinstance(first, ops.PadOp) and value and border_value(first) is value):
        return Miss("the source is not padded with the same scalar")
    high, low = (
        [combined(rewriter, pair, is_product=False) for pair in zip(outer, inner, strict=True)]
        for outer, inner in ((op.mixed_high, first.mixed_high), (op.mixed_low, first.mixed_low))
    )
    # A sum is static only if its terms are, and the two pads have verified those.
    return rebuilt(op, rewriter, op.result.type, source=first.source, **_width_fields(low, high))


def _window_before(pad: Operation | None) -> ops.ExtractSliceOp | None:
    """The slice that the op pads, if it pads only at the high end, as tiling does."""
    if isinstance(pad, ops.PadOp) and isinstance(window := pad.source.op, ops.ExtractSliceOp):
        return window if _is_zero(*pad.mixed_low) and is_plain_window(window) else None
    return None


@pattern(ops.PadOp)
def pads_of_different_axes(op: ops.PadOp, rewriter: Rewriter) -> Outcome:
    """pad(pad(x[rows])[columns]) -> pad(x[rows, columns]), with the same scalar."""
    second = _window_before(op)
    earlier = second and second.source.op
    first, value = _window_before(earlier), border_value(earlier)
    if not (first and second and isinstance(earlier, ops.PadOp)):
        return Miss("the source is not a slice of a padded slice")
    if op.region.entry.terminator.operands[0] is not value:
        return Miss("the two do not pad with the same scalar")
    offsets, sizes, high = second.mixed_offsets, second.mixed_sizes, op.mixed_high
    for axis, (offset, width) in enumerate(
        zip(first.mixed_offsets, earlier.mixed_high, strict=True)
    ):
        is_whole = _is_zero(offsets[axis]) and same_size(sizes[axis], (earlier.result, axis))
        if is_whole and _is_zero(high[axis]):
            offsets[axis], sizes[axis], high[axis] = offset, first.mixed_sizes[axis], width
        elif _is_zero(width, offsets[axis]):
            offsets[axis] = offset
        elif not _is_zero(width, offset):
            return Miss("both cut or pad axis {}", axis)
    low = [0] * len(high)
    if (type_ := _type_after(op, shape_of_mixed(sizes), low, high)) is None:
        return _SIZES_DISAGREE
    window = build.extract_slice(rewriter, first.source, offsets, sizes, [1] * len(sizes))
    return retyped(op, rewriter, type_, source=window, **_width_fields(low, high))
