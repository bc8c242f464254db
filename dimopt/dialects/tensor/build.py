"""Builds tensor ops for passes. Each function inserts its op and gives the result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.tensor import ops
from dimopt.dialects.tensor.filled import padded_shape
from dimopt.dialects.tensor.reshapes import Reassociation, collapsed_shape
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.slices import overrun, slice_fields
from dimopt.dialects.tensor.tracing import Origin, trace_size
from dimopt.ir import (
    INDEX,
    Attribute,
    Block,
    MemRefType,
    OpFoldResult,
    Region,
    TensorType,
    Type,
    Value,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder


def dim(b: Builder, value: Value, axis: int) -> OpFoldResult:
    """The size of an axis of a tensor or memref: a number exactly where the type has one.

    A value that already holds the size is reused.
    """
    size = shape_of(value.type)[axis]
    return size_value(b, trace_size(value, axis)) if size is None else size


def size_value(b: Builder, origin: Origin) -> Value:
    if not isinstance(origin, tuple):
        return b.index(origin)
    source, axis = origin
    kind = op_class("memref.dim") if isinstance(source.type, MemRefType) else ops.DimOp
    return b.insert(kind.create(source=source, index=b.index(axis))).results[0]


def sizes(b: Builder, value: Value) -> list[OpFoldResult]:
    return [dim(b, value, axis) for axis in range(len(shape_of(value.type)))]


def empty(
    b: Builder, sizes: Sequence[OpFoldResult], element: Type, encoding: Attribute | None = None
) -> Value[TensorType]:
    type_ = TensorType(shape_of_mixed(sizes), element, encoding)
    return b.insert(ops.EmptyOp.create(dynamic_sizes=split_mixed(sizes)[1], result=type_)).result


def cast(b: Builder, value: Value, type_: Type) -> Value:
    """`value` itself, if it has that type already."""
    if value.type is type_:
        return value
    kind = op_class("memref.cast") if isinstance(type_, MemRefType) else ops.CastOp
    return b.insert(kind.create(source=value, dest=type_)).results[0]


def readable_slice_fields(
    b: Builder,
    whole: Type,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
) -> dict[str, Any]:
    """MLIR refuses a static offset at the very end, even for an empty slice; a value it takes."""
    starts = [
        b.index(offset) if overrun((extent,), [offset], [size], [stride]) else offset
        for extent, offset, size, stride in zip(
            shape_of(whole), offsets, sizes, strides, strict=True
        )
    ]
    return slice_fields(starts, sizes, strides)


def extract_slice(
    b: Builder,
    source: Value,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
    kept_axes: Sequence[int] | None = None,
) -> Value[TensorType]:
    """The slice has all the axes of `source`, or just `kept_axes`."""
    assert isinstance(source.type, TensorType)
    kept = sizes if kept_axes is None else [sizes[axis] for axis in kept_axes]
    type_ = source.type.with_shape(shape_of_mixed(kept))
    fields = readable_slice_fields(b, source.type, offsets, sizes, strides)
    return b.insert(ops.ExtractSliceOp.create(source=source, result=type_, **fields)).result


def insert_slice(
    b: Builder,
    source: Value,
    dest: Value,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
) -> Value[TensorType]:
    """A source with all the axes of `dest` is cast if it is not static just where `sizes` is."""
    assert isinstance(source.type, TensorType)
    if source.type.rank == len(sizes):
        source = cast(b, source, source.type.with_shape(shape_of_mixed(sizes)))
    fields = readable_slice_fields(b, dest.type, offsets, sizes, strides)
    return b.insert(ops.InsertSliceOp.create(source=source, dest=dest, **fields)).result


def parallel_insert_slice(
    b: Builder,
    source: Value,
    dest: Value,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
) -> None:
    """Adds to the terminator of the `scf.forall` whose body `b` is building."""
    assert isinstance(source.type, TensorType)
    source = cast(b, source, source.type.with_shape(shape_of_mixed(sizes)))
    fields = readable_slice_fields(b, dest.type, offsets, sizes, strides)
    op = ops.ParallelInsertSliceOp.create(source=source, dest=dest, **fields)
    b.at(b.block.terminator.regions[0].entry).insert(op)


def pad(
    b: Builder,
    source: Value,
    low: Sequence[OpFoldResult],
    high: Sequence[OpFoldResult],
    filler: Value | Region,
    shape: Sequence[int | None],
    nofold: bool = False,
) -> ops.PadOp:
    """`filler` is a scalar or the op's region. `shape` may fix a size that the widths do not."""
    assert isinstance(source.type, TensorType)
    if isinstance(filler, Value):
        body = Block([INDEX] * len(low))
        body.insert(ops.YieldOp([filler]))
        filler = Region(body)
    inferred = padded_shape(source.type.shape, low, high)
    pairs = zip(inferred, shape, strict=True)
    type_ = source.type.with_shape([given if size is None else size for size, given in pairs])
    fields: dict[str, Any] = {"source": source, "nofold": nofold, "region": filler}
    fields["static_low"], fields["low"] = split_mixed(low)
    fields["static_high"], fields["high"] = split_mixed(high)
    return b.insert(ops.PadOp.create(result=type_, **fields))


def expand_shape(
    b: Builder, source: Value, reassociation: Reassociation, sizes: Sequence[OpFoldResult]
) -> Value[TensorType]:
    """The source is cast if it is not static just where its groups of `sizes` are."""
    type_ = source.type
    assert isinstance(type_, TensorType)
    shape = shape_of_mixed(sizes)
    static, dynamic = split_mixed(sizes)
    op = ops.ExpandShapeOp.create(
        src=cast(b, source, type_.with_shape(collapsed_shape(shape, reassociation))),
        reassociation=reassociation,
        output_shape=dynamic,
        static_output_shape=static,
        result=type_.with_shape(shape),
    )
    return b.insert(op).result


def collapse_shape(b: Builder, source: Value, reassociation: Reassociation) -> Value[TensorType]:
    assert isinstance(source.type, TensorType)
    type_ = source.type.with_shape(collapsed_shape(source.type.shape, reassociation))
    op = ops.CollapseShapeOp.create(src=source, reassociation=reassociation, result=type_)
    return b.insert(op).result
