"""Where the sizes of tensors and memrefs come from, and the ops that read and retype them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dimopt.ir import (
    BOUNDS,
    INDEX,
    PURE,
    Axis,
    ContainerType,
    Operand,
    Operation,
    OpFoldResult,
    Result,
    Shape,
    ShapedResults,
    ShapedType,
    Type,
    Value,
    constant_int,
    shapes_compatible,
)


def listed_size(type_: ShapedType, dynamic_sizes: Sequence[Value], axis: int) -> OpFoldResult:
    """The size of an axis, where `dynamic_sizes` has one value for each `?` of `type_`."""
    size = type_.shape[axis]
    return dynamic_sizes[type_.dynamic_axes.index(axis)] if size is None else size


def verify_size_count(op: Operation, type_: ShapedType, dynamic_sizes: Sequence[Value]) -> None:
    if len(dynamic_sizes) != (wanted := len(type_.dynamic_axes)):
        raise op.error(
            f"incorrect number of dynamic sizes, has {len(dynamic_sizes)}, expected {wanted}"
        )


class DimLike(Operation):
    """The size of an axis of a tensor or a memref."""

    if TYPE_CHECKING:

        @property
        def source(self) -> Value[ContainerType]: ...

    index = Operand(INDEX)
    result = Result(INDEX)

    syntax = "attr-dict $source `,` $index `:` type($source)"
    traits = (PURE,)
    promises = {BOUNDS}
    result_name = "dim"

    @property
    def axis(self) -> int | None:
        """The axis, if it is a constant and the source is known to have it."""
        axis, type_ = constant_int(self.index), self.source.type
        is_valid = axis is not None and isinstance(type_, ShapedType) and 0 <= axis < type_.rank
        return axis if is_valid else None

    def verify(self) -> None:
        if isinstance(type_ := self.source.type, ShapedType) and not type_.rank:
            raise self.error(f"operand #0 must be non-0-ranked or unranked, but got '{type_}'")


class CastLike(ShapedResults):
    """The same elements in the same shape, under a type that may say more or less about it."""

    if TYPE_CHECKING:

        @property
        def source(self) -> Value[ContainerType]: ...
        @property
        def dest(self) -> Value[ContainerType]: ...

    syntax = "$source attr-dict `:` type($source) `to` type($dest)"
    traits = (PURE,)

    def is_compatible(self) -> bool:
        source, dest = self.source.type, self.dest.type
        return source.element is dest.element and may_have_same_shape(source, dest)

    def verify(self) -> None:
        if not self.is_compatible():
            raise self.error(
                f"operand type '{self.source.type}' and result type '{self.dest.type}' "
                "are cast incompatible"
            )

    def size_of(self, result: Value, axis: int) -> Axis | None:
        return (self.source, axis) if isinstance(self.source.type, ShapedType) else None


def may_have_same_shape(a: Type, b: Type) -> bool:
    both_ranked = isinstance(a, ShapedType) and isinstance(b, ShapedType)
    return not both_ranked or shapes_compatible(shape_of(a), shape_of(b))


def shape_of(type_: Type) -> Shape:
    assert isinstance(type_, ShapedType)
    return type_.shape


def flat_index(indices: Sequence[int | None], shape: Shape) -> int | None:
    """The row-major position, if the indices are known and lie inside a static shape."""
    flat = 0
    for index, size in zip(indices, shape, strict=True):
        if index is None or size is None or not 0 <= index < size:
            return None
        flat = flat * size + index
    return flat


def concatenated_shape(shapes: Sequence[Shape], along: int) -> Shape | None:
    """As much as is known of the shape of them all joined; None if they do not fit together."""
    shape: list[int | None] = []
    for axis, sizes in enumerate(zip(*shapes, strict=True)):
        known = [size for size in sizes if size is not None]
        if axis == along:
            shape.append(sum(known) if len(known) == len(sizes) else None)
        elif len(set(known)) > 1:
            return None
        else:
            shape.append(known[0] if known else None)
    return tuple(shape)
