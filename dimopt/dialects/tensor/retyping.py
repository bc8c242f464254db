"""What patterns need to give an op a type that says more, with a cast back for its users."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from dimopt.dialects.tensor import build
from dimopt.dialects.tensor.ops import CastOp
from dimopt.ir import (
    CONSTANT,
    DenseAttr,
    Operation,
    OpFoldResult,
    Shape,
    ShapedType,
    TensorType,
    Type,
    Value,
    constant_int,
    constant_of,
    join_mixed,
    shape_of_mixed,
    split_mixed,
)
from dimopt.rewrite import Miss, Outcome, Rewriter

NOTHING_TO_LEARN = Miss("no constant or cast says more than its types do")


def says_as_much(shape: Shape, other: Shape) -> bool:
    """Whether `shape` has every static size that `other` has."""
    return len(shape) == len(other) and all(
        theirs in (None, ours) for ours, theirs in zip(shape, other, strict=True)
    )


def is_possible(shape: Shape) -> bool:
    """Whether a type can have it. Sizes worked out for code that never runs may be anything."""
    return all(size is None or 0 <= size < 1 << 63 for size in shape)


def refines(type_: Type, other: Type) -> bool:
    """Whether they are the same tensor type, but for sizes that only `type_` has."""
    return (
        isinstance(type_, TensorType)
        and isinstance(other, TensorType)
        and says_as_much(type_.shape, other.shape)
        and type_.with_shape(other.shape) is other
    )


def merged_shape(shape: Shape, other: Shape) -> Shape:
    """`shape`, with `other`'s sizes where it has none."""
    return tuple(
        theirs if ours is None else ours for ours, theirs in zip(shape, other, strict=True)
    )


def uncast(value: Value[TensorType]) -> Value[TensorType]:
    """The value from before a cast that only forgot sizes, or else `value`."""
    if isinstance(op := value.op, CastOp) and refines(op.source.type, value.type):
        source: Value[Any] = op.source
        return source
    return value


def has_constant_or_cast(op: Operation) -> bool:
    """A quick test of whether any operand may say more than its type does."""
    producers = [value.op for value in op.operands if value.op]
    return any(CONSTANT in each.traits or type(each) is CastOp for each in producers)


def with_constants(entries: Iterable[OpFoldResult], least: int = 0) -> list[OpFoldResult]:
    """With numbers in place of constants. One below `least` would not verify, and so stays."""
    return [
        entry if (number := constant_int(entry)) is None or number < least else number
        for entry in entries
    ]


def resized_splat(value: Value, type_: Type) -> DenseAttr | None:
    """If `value` is a constant with one element everywhere, that constant in another shape."""
    constant = constant_of(value)
    if isinstance(constant, DenseAttr) and constant.is_splat and isinstance(type_, TensorType):
        return None if type_.dynamic_axes else DenseAttr(constant.data, type_)
    return None


def rebuilt(op: Operation, rewriter: Rewriter, type_: Type, **changes: Any) -> Value:
    """Inserts a twin with another result type and changed fields. It takes the op's regions."""
    regions = [region.take() for region in op.regions]
    twin = type(op)(op.operands, [type_], dict(op.attributes), regions, (), op.segments)
    twin.inherit(op)
    twin.update(**changes)
    return rewriter.insert(twin).results[0]


def retyped(op: Operation, rewriter: Rewriter, type_: Type, **changes: Any) -> Value:
    """`rebuilt`, and cast back to the type that the op's users know."""
    return build.cast(rewriter, rebuilt(op, rewriter, type_, **changes), op.results[0].type)


def with_constant_sizes(op: Operation, rewriter: Rewriter, field: str) -> Outcome:
    """For an op whose `field` has a value for each `?` of its result."""
    if not has_constant_or_cast(op):
        return NOTHING_TO_LEARN
    type_, dynamic = op.results[0].type, getattr(op, field)
    assert isinstance(type_, ShapedType)
    sizes = with_constants(join_mixed(type_.shape, dynamic))
    if len(remaining := split_mixed(sizes)[1]) == len(dynamic):
        return NOTHING_TO_LEARN
    return retyped(op, rewriter, type_.with_shape(shape_of_mixed(sizes)), **{field: remaining})
