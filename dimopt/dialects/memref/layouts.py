"""The layouts that views of a memref have, and rules that their types obey. None is `?`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.reshapes import Reassociation, static_product
from dimopt.ir import (
    AffineMap,
    ContainerType,
    MemRefType,
    Operation,
    OpFoldResult,
    Shape,
    StridedLayoutAttr,
    Type,
    UnrankedMemRefType,
    shape_of_mixed,
)
from dimopt.ir.layouts import Extent, nested_strides, plus, strided_layout, times


def symbol_count(type_: MemRefType) -> int:
    """How many values an allocation needs to settle the layout."""
    if isinstance(layout := type_.layout, StridedLayoutAttr):
        return [*layout.strides, layout.offset].count(None)
    return layout.symbol_count if isinstance(layout, AffineMap) else 0


def subview_type(
    whole: MemRefType,
    offsets: Sequence[OpFoldResult],
    sizes: Sequence[OpFoldResult],
    strides: Sequence[OpFoldResult],
    kept_axes: Sequence[int] | None = None,
) -> MemRefType:
    """The type of a slice of a strided memref, with all its axes or just `kept_axes`."""
    layout = strided_layout(whole)
    assert layout
    offset = layout.offset
    for start, stride in zip(shape_of_mixed(offsets), layout.strides, strict=True):
        offset = plus(offset, times(start, stride))
    shape, steps = shape_of_mixed(sizes), list(map(times, shape_of_mixed(strides), layout.strides))
    kept = range(whole.rank) if kept_axes is None else kept_axes
    new_layout = StridedLayoutAttr([steps[axis] for axis in kept], offset)
    return MemRefType([shape[axis] for axis in kept], whole.element, new_layout, whole.space)


def has_identity_layout(type_: MemRefType) -> bool:
    """As a map, `strided<[1]>` is the identity too."""
    return type_.layout is None or type_.layout is StridedLayoutAttr([1], 0)


def expanded_type(source: MemRefType, shape: Shape, reassociation: Reassociation) -> MemRefType:
    """The type of a strided memref with its axes split."""
    if has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.space)
    layout = strided_layout(source)
    assert layout
    strides: list[Extent] = []
    for group, stride in zip(reassociation, layout.strides, strict=True):
        strides += nested_strides(tuple(shape[axis] for axis in group), stride)
    new_layout = StridedLayoutAttr(strides or [1] * len(shape), layout.offset)
    return MemRefType(shape, source.element, new_layout, source.space)


def collapsed_type(source: MemRefType, reassociation: Reassociation) -> MemRefType | None:
    """The type of a strided memref with its axes merged; None if a group is known to have gaps."""
    shape = [static_product([source.shape[axis] for axis in group]) for group in reassociation]
    if has_identity_layout(source):
        return MemRefType(shape, source.element, None, source.space)
    layout = strided_layout(source)
    assert layout
    strides = []
    for group in reassociation:
        axes = list(group)
        while len(axes) > 1 and source.shape[axes[-1]] == 1:
            axes.pop()
        # A `?` may turn out to be 1, and then the next axis out sets the stride.
        is_settled = len(axes) == 1 or source.shape[axes[-1]] is not None
        strides.append(layout.strides[axes[-1]] if is_settled else None)
        dense = nested_strides(tuple(source.shape[axis] for axis in axes), strides[-1])
        for axis, wanted in zip(axes, dense, strict=True):
            stride = layout.strides[axis]
            if source.shape[axis] != 1 and None not in (stride, wanted) and stride != wanted:
                return None
    return MemRefType(
        shape, source.element, StridedLayoutAttr(strides, layout.offset), source.space
    )


def transposed_type(source: MemRefType, permutation: Sequence[int]) -> MemRefType:
    """The type of a strided memref with its axes in another order."""
    layout = strided_layout(source)
    assert layout
    new_layout = StridedLayoutAttr([layout.strides[axis] for axis in permutation], layout.offset)
    shape = [source.shape[axis] for axis in permutation]
    return MemRefType(shape, source.element, new_layout, source.space)


def verify_identity_layout(op: Operation, role: str, type_: Type) -> None:
    if isinstance(type_, MemRefType) and not has_identity_layout(type_):
        raise op.error(f"unsupported layout for {role} memref type '{type_}'")


def verify_same_space(op: Operation, source: Type, result: Type) -> None:
    kinds = (MemRefType, UnrankedMemRefType)
    assert isinstance(source, kinds) and isinstance(result, kinds)
    if source.space is not result.space:
        raise op.error(
            f"different memory spaces specified for source memref type '{source}' "
            f"and result memref type '{result}'"
        )


def verify_same_element(op: Operation, source: ContainerType, result: ContainerType) -> None:
    if source.element is not result.element:
        raise op.error(
            f"different element types specified for source memref type '{source}' "
            f"and result memref type '{result}'"
        )
