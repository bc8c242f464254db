"""Merges transposes and broadcasts, and transposes before broadcasting, when there is less data."""

from __future__ import annotations

from dimopt.dialects.linalg import ops
from dimopt.dialects.linalg.primitives import RearrangingOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.retyping import resized_splat
from dimopt.ir import FOLD
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

_NO_BROADCAST = Miss("its input is not a broadcast")


def _input_axes(op: ops.BroadcastOp) -> list[int]:
    """For each axis of the input, that axis of the result."""
    return [axis for axis in range(op.init.type.rank) if axis not in op.dimensions]


@FOLD.model(RearrangingOp)
def rearranged_splat(op: RearrangingOp) -> Folded:
    """transpose(dense<c>) -> dense<c>, and the same for a broadcast."""
    keeps_type = op.input.type.element is op.init.type.element
    return resized_splat(op.input, op.init.type) if keeps_type else None


@pattern(ops.TransposeOp)
def transpose_of_transpose(op: ops.TransposeOp, rewriter: Rewriter) -> Outcome:
    """transpose(transpose(x, p), q) -> transpose(x, p . q)."""
    first = op.input.op
    if not isinstance(first, ops.TransposeOp):
        return Miss("its input is not a transpose")
    order = [first.permutation[axis] for axis in op.permutation]
    rewriter.update(op, input=first.input, permutation=order)
    return DONE


@pattern(ops.BroadcastOp)
def broadcast_of_broadcast(op: ops.BroadcastOp, rewriter: Rewriter) -> Outcome:
    """broadcast(broadcast(x)) -> broadcast(x), along the axes of both."""
    if not isinstance(first := op.input.op, ops.BroadcastOp):
        return _NO_BROADCAST
    places = _input_axes(op)
    added = sorted([*op.dimensions, *(places[axis] for axis in first.dimensions)])
    rewriter.update(op, input=first.input, dimensions=added)
    return DONE


@pattern(ops.TransposeOp)
def transpose_of_broadcast(op: ops.TransposeOp, rewriter: Rewriter) -> Outcome:
    """transpose(broadcast(x)) -> broadcast(transpose(x))."""
    if not isinstance(first := op.input.op, ops.BroadcastOp):
        return _NO_BROADCAST
    if not op.input.has_one_use:
        return Miss("the broadcast has other users")
    source, places = first.input, _input_axes(first)
    order = [places.index(axis) for axis in op.permutation if axis in places]
    if order != sorted(order):
        sizes = tensor.sizes(rewriter, source)
        init = tensor.empty(rewriter, [sizes[axis] for axis in order], source.type.element)
        smaller = ops.TransposeOp.create(
            input=source, init=init, permutation=order, result=[init.type]
        )
        source = rewriter.insert(smaller).result[0]
    added = [place for place, axis in enumerate(op.permutation) if axis not in places]
    return ops.BroadcastOp.create(
        input=source, init=op.init, dimensions=added, result=op.result_types
    )
