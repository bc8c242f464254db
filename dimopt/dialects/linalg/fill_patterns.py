"""Simplifies the ops that read the result of a `linalg.fill`, or write over it."""

from __future__ import annotations

from dimopt.dialects.linalg import ops
from dimopt.dialects.linalg.build import in_place_of, named
from dimopt.dialects.linalg.payloads import fill_value
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor import ops as tensor_ops
from dimopt.dialects.tensor.dim_patterns import combined
from dimopt.dialects.tensor.pad_patterns import border_value
from dimopt.dialects.tensor.reshapes import CollapseLike, Regrouping
from dimopt.dialects.tensor.retyping import rebuilt
from dimopt.dialects.tensor.slice_patterns import is_plain_window
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import Operation, OpFoldResult, Value, element_type
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

# Each insertion looks back along the chain of those before it, so the look must be bounded.
_MOST_INSERTIONS = 32

_NO_FILL = Miss("its source is not a fill")


def _filling(value: Value) -> Value | None:
    """As upstream does, these patterns leave a `linalg.generic` that fills as it is."""
    return fill_value(value) if isinstance(value.op, ops.FillOp) else None


def _fill_instead(op: Operation, scalar: Value, output: Value) -> ops.FillOp:
    return in_place_of(op, named(ops.FillOp, [scalar], output))


def _before_fill(value: Value) -> Value:
    return value.op.outputs[0] if isinstance(value.op, ops.FillOp) else value


@pattern(tensor_ops.ExtractOp)
def element_of_fill(op: tensor_ops.ExtractOp, rewriter: Rewriter) -> Outcome:
    """fill(c)[i] -> c."""
    return _filling(op.tensor) or _NO_FILL


@pattern(ops.TransposeOp, ops.BroadcastOp, ops.CopyOp, ops.PackOp)
def rearranged_fill(op: ops.DestinationOp, rewriter: Rewriter) -> Outcome:
    """transpose(fill(c)) -> fill(c), and the same for a broadcast, a copy and a pack."""
    if (scalar := _filling(op.ins[0])) is None:
        return _NO_FILL
    if scalar.type is not element_type(op.outs[0].type):
        return Miss("it casts the elements")
    if isinstance(op, ops.PackOp) and op.padding_value not in (None, scalar):
        return Miss("it pads with another scalar")
    return _fill_instead(op, scalar, op.outs[0])


@pattern(ops.CopyOp)
def overwritten_fill(op: ops.CopyOp, rewriter: Rewriter) -> Outcome:
    """copy(x, into fill(c, y)) -> copy(x, into y)."""
    if (output := _before_fill(op.outputs[0])) is op.outputs[0]:
        return Miss("its output is not a fill")
    rewriter.update(op, outputs=[output])
    return DONE


def _joins_blocks(op: CollapseLike) -> bool:
    """Whether it merges a `?` with a static size, as it does where a blocked part ends."""
    groups = ({op.src.type.shape[axis] for axis in group} - {1} for group in op.reassociation)
    return any(None in sizes and len(sizes) > 1 for sizes in groups)


@pattern(tensor_ops.ExpandShapeOp, tensor_ops.CollapseShapeOp)
def reshaped_fill(op: Regrouping, rewriter: Rewriter) -> Outcome:
    """reshape(fill(c, x)) -> fill(c, reshape(x))."""
    if (scalar := _filling(op.src)) is None:
        return _NO_FILL
    if isinstance(op, CollapseLike) and _joins_blocks(op):
        return Miss("the fill would no longer be blocked")
    output = rebuilt(op, rewriter, op.result.type, src=_before_fill(op.src))
    return named(ops.FillOp, [scalar], output)


@pattern(tensor_ops.ConcatOp)
def joined_fills(op: tensor_ops.ConcatOp, rewriter: Rewriter) -> Outcome:
    """concat(fill(c, x), fill(c, y)) -> fill(c, concat(x, y))."""
    scalar, *others = set(map(_filling, op.inputs))
    if scalar is None or others:
        return Miss("its inputs are not all fills with one scalar")
    output = rebuilt(op, rewriter, op.result.type, inputs=[*map(_before_fill, op.inputs)])
    return named(ops.FillOp, [scalar], output)


@pattern(tensor_ops.PadOp)
def padded_fill(op: tensor_ops.PadOp, rewriter: Rewriter) -> Outcome:
    """pad(fill(c), with c) -> fill(c, empty)."""
    scalar, type_ = _filling(op.source), op.result.type
    if scalar is None or scalar is not border_value(op):
        return Miss("its source is not filled with the scalar that it pads with")

    def size(axis: int) -> OpFoldResult:
        inner = tensor.dim(rewriter, op.source, axis)
        terms = [op.mixed_low[axis], op.mixed_high[axis], inner]
        return rewriter.index(combined(rewriter, terms, is_product=False))

    sizes = [size(axis) if known is None else known for axis, known in enumerate(type_.shape)]
    return named(ops.FillOp, [scalar], tensor.empty(rewriter, sizes, type_.element, type_.encoding))


def _are_apart(a: SliceOp, b: SliceOp) -> bool:
    """Whether, on some axis, the static part of one slice ends before the other begins."""
    for first, second in ((a, b), (b, a)):
        lists = first.mixed_offsets, first.mixed_sizes, first.mixed_strides, second.mixed_offsets
        for entries in zip(*lists, second.mixed_strides, strict=True):
            match entries:
                case int(offset), int(size), int(stride), int(start), int(step):
                    if min(stride, step) > 0 and offset + (size - 1) * stride < start:
                        return True
    return False


def _filling_under(op: tensor_ops.InsertSliceOp) -> Value | None:
    """The scalar that fills the part of the destination that the op writes over."""
    dest = op.dest
    for _ in range(_MOST_INSERTIONS):
        if not (isinstance(dest.op, tensor_ops.InsertSliceOp) and _are_apart(op, dest.op)):
            break
        dest = dest.op.dest
    return _filling(dest)


@pattern(tensor_ops.InsertSliceOp)
def border_already_filled(op: tensor_ops.InsertSliceOp, rewriter: Rewriter) -> Outcome:
    """insert(pad(x, with c), into fill(c)) -> insert(x, into fill(c)), past the low border."""
    pad = op.source.op
    if not (isinstance(pad, tensor_ops.PadOp) and is_plain_window(op)):
        return Miss("it does not insert a pad with unit strides")
    if (scalar := border_value(pad)) is None or scalar is not _filling_under(op):
        return Miss("the destination may not hold the border's scalar")
    pairs = zip(pad.mixed_low, op.mixed_offsets, strict=True)
    offsets = [combined(rewriter, pair, is_product=False) for pair in pairs]
    sizes = tensor.sizes(rewriter, pad.source)
    return tensor.insert_slice(rewriter, pad.source, op.dest, offsets, sizes, op.mixed_strides)
