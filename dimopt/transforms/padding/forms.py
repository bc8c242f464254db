"""Builds the IR that takes a tensor from its real form to its padded one and back, or masks it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dimopt.analysis.shapes import Size
from dimopt.dialects.arith import ops as arith
from dimopt.dialects.arith.build import all_of, binary, compare, select
from dimopt.dialects.linalg.build import generic
from dimopt.dialects.linalg.ops import IndexOp
from dimopt.dialects.tensor import build as tensor
from dimopt.interfaces.padding import Layout
from dimopt.ir import AffineMap, Block, OpFoldResult, TensorType, Value, shape_of_mixed
from dimopt.rewrite import Builder
from dimopt.transforms.padding.rounding import Rounding


def _segments(layouts: Sequence[Layout]) -> tuple[list[Size], list[list[int]]]:
    """Each segment as an axis of its own, and the reassociation that joins them again."""
    groups: list[list[int]] = []
    segments: list[Size] = []
    for layout in layouts:
        groups.append([*range(len(segments), len(segments) + len(layout))])
        segments += layout
    return segments, groups


def _with_sizes(
    b: Builder, value: Value, groups: list[list[int]], sizes: list[OpFoldResult]
) -> Value:
    assert isinstance(value.type, TensorType)
    if len(groups) < len(sizes):
        return tensor.expand_shape(b, value, groups, sizes)
    return tensor.cast(b, value, value.type.with_shape(shape_of_mixed(sizes)))


def _joined(b: Builder, value: Value, groups: list[list[int]]) -> Value:
    has_segments = any(len(group) > 1 for group in groups)
    return tensor.collapse_shape(b, value, groups) if has_segments else value


def pad(
    b: Builder, rounding: Rounding, real: Value, layouts: Sequence[Layout], filler: Value
) -> Value:
    segments, groups = _segments(layouts)
    value = _with_sizes(b, real, groups, [rounding.real.mixed(size) for size in segments])
    if any(map(rounding.grows, segments)):
        high = [
            binary(b, arith.SubIOp, rounding.padded.value(size), rounding.real.value(size))
            if rounding.grows(size)
            else 0
            for size in segments
        ]
        shape = shape_of_mixed(rounding.padded.mixed(size) for size in segments)
        value = tensor.pad(b, value, [0] * len(high), high, filler, shape).result
    return _joined(b, value, groups)


def unpad(b: Builder, rounding: Rounding, padded: Value, layouts: Sequence[Layout]) -> Value:
    segments, groups = _segments(layouts)
    if not any(map(rounding.grows, segments)):
        return padded
    value = _with_sizes(b, padded, groups, [rounding.padded.mixed(size) for size in segments])
    sizes, rank = [rounding.real.mixed(size) for size in segments], len(segments)
    return _joined(b, tensor.extract_slice(b, value, [0] * rank, sizes, [1] * rank), groups)


def mask(
    b: Builder, rounding: Rounding, padded: Value, layouts: Mapping[int, Layout], filler: Value
) -> Value:
    """Puts `filler` in the tails of some axes. It selects, as a product with 0 would keep a NaN."""

    def body(block: Block) -> list[Value]:
        inner = b.at(block)
        tests = [
            is_real(inner, rounding, inner.insert(IndexOp.create(dim=axis)).result, layout)
            for axis, layout in layouts.items()
        ]
        return [select(inner, all_of(inner, tests), block.arguments[0], filler)]

    dest = tensor.empty(b, tensor.sizes(b, padded), filler.type)
    maps = [AffineMap.identity(dest.type.rank)] * 2
    return b.insert(generic([padded], [dest], maps, body)).results[0]


def _coordinates(b: Builder, rounding: Rounding, index: Value, layout: Layout) -> list[Value]:
    """Where an index along a padded axis falls in each segment."""
    coordinates = []
    for segment in layout[:0:-1]:
        extent = rounding.padded.value(segment)
        coordinates.append(binary(b, arith.RemUIOp, index, extent))
        index = binary(b, arith.DivUIOp, index, extent)
    return [index, *coordinates[::-1]]


def is_real(b: Builder, rounding: Rounding, index: Value, layout: Layout) -> Value:
    """Whether an index along a padded axis is that of a real element."""
    tests = [
        compare(b, "ult", coordinate, rounding.real.value(segment))
        for coordinate, segment in zip(
            _coordinates(b, rounding, index, layout), layout, strict=True
        )
        if rounding.grows(segment)
    ]
    return all_of(b, tests)


def real_index(b: Builder, rounding: Rounding, index: Value, layout: Layout) -> Value:
    """The index that a real element has along the axis without its tails."""
    position, *rest = _coordinates(b, rounding, index, layout)
    for coordinate, segment in zip(rest, layout[1:], strict=True):
        start = binary(b, arith.MulIOp, position, rounding.real.value(segment))
        position = binary(b, arith.AddIOp, start, coordinate)
    return position
