"""Looks through the casts of a memref that only forget sizes, strides or the offset."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.memref.views import CastOp, can_cast
from dimopt.dialects.tensor.retyping import NOTHING_TO_LEARN, says_as_much
from dimopt.ir import MemRefType, Operation, Type, Value
from dimopt.ir.layouts import strided_layout
from dimopt.rewrite import DONE, Outcome, Rewriter


def _refines(type_: Type, other: Type) -> bool:
    """Whether `type_` has every static size, stride and offset that `other` has."""
    if not (isinstance(type_, MemRefType) and isinstance(other, MemRefType)):
        return False
    ours, theirs = strided_layout(type_), strided_layout(other)
    if ours is None or theirs is None or (other.layout is None and type_.layout is not None):
        return False
    return says_as_much(
        (*type_.shape, *ours.strides, ours.offset), (*other.shape, *theirs.strides, theirs.offset)
    )


def uncast_view(value: Value) -> Value[Any]:
    """The view from before a cast that only forgot things, or else `value`."""
    op = value.op
    return op.source if isinstance(op, CastOp) and _refines(op.source.type, value.type) else value


def access_before_cast(op: Operation, rewriter: Rewriter) -> Outcome:
    """load(cast(m)) -> load(m), and the same for a store, a free or another cast."""
    field = "source" if isinstance(op, CastOp) else "memref"
    view = uncast_view(old := getattr(op, field))
    if view is old or (isinstance(op, CastOp) and not can_cast(view.type, op.dest.type)):
        return NOTHING_TO_LEARN
    rewriter.update(op, **{field: view})
    return DONE
