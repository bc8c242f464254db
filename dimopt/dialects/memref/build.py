"""Builds memref ops for passes. Each function inserts its op and gives the result."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.memref import ops
from dimopt.dialects.memref.layouts import subview_type
from dimopt.dialects.tensor.build import cast, dim, readable_slice_fields, sizes
from dimopt.ir import MemRefType, OpFoldResult, Value, join_mixed
from dimopt.rewrite import Builder

__all__ = ["cast", "dim", "sizes", "subview"]


def subview(
    b: Builder,
    source: Value,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
    kept_axes: Sequence[int] | None = None,
) -> Value[MemRefType]:
    """A view with all the axes of `source`, or just `kept_axes`. The source must be strided."""
    assert isinstance(source.type, MemRefType)
    fields = readable_slice_fields(b, source.type, offsets, sizes, strides)
    offsets = join_mixed(fields["static_offsets"], fields["offsets"])
    type_ = subview_type(source.type, offsets, sizes, strides, kept_axes)
    return b.insert(ops.SubViewOp.create(source=source, result=type_, **fields)).result
