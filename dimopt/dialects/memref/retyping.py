"""Looks through the casts of a memref that only forget sizes, strides or the offset."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.memref import ops
from dimopt.dialects.tensor.retyping import says_as_much
from dimopt.ir import MemRefType, Type, Value
from dimopt.ir.layouts import strided_layout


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
    return (
        op.source if isinstance(op, ops.CastOp) and _refines(op.source.type, value.type) else value
    )
