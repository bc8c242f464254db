"""Simplifies reshapes and pairs of them. The memref dialect uses these for its own ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from math import prod
from typing import Any

from dimopt.dialects.arith.ops import MulIOp
from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.reshapes import (
    CollapseLike,
    ExpandLike,
    Reassociation,
    Regrouping,
    collapsed_shape,
    counts_differ,
    static_product,
)
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    has_constant_or_cast,
    is_possible,
    retyped,
    uncast,
    with_constants,
)
from dimopt.dialects.tensor.sized import may_have_same_shape
from dimopt.dialects.tensor.tracing import same_size
from dimopt.ir import (
    FOLD,
    INDEX,
    DenseAttr,
    MemRefType,
    Operation,
    OpFoldResult,
    Shape,
    TensorType,
    Value,
    constant_of,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.registry import op_class
from dimopt.rewrite import DONE, Builder, Folded, Miss, Outcome, Rewriter, pattern

_NO_PAIR = Miss("the source is not a reshape that it can be joined with")


@FOLD.model(ops.ExpandShapeOp, ops.CollapseShapeOp)
def no_regrouping(op: Regrouping) -> Folded:
    """reshape(x) -> x when each group is one axis."""
    return op.src if op.src.type is op.result.type else None


@FOLD.model(ops.ExpandShapeOp, ops.CollapseShapeOp, ops.ReshapeOp)
def reshaped_constant(op: Operation) -> Folded:
    """reshape(constant) -> constant."""
    constant, type_ = constant_of(op.operands[0]), op.results[0].type
    if isinstance(constant, DenseAttr) and isinstance(type_, TensorType):
        return (
            DenseAttr(constant.data, type_)
            if type_.element_count == constant.type.element_count
            else None
        )
    return None


@pattern(ops.ExpandShapeOp, ops.CollapseShapeOp)
def reshaped_elements(op: Regrouping, rewriter: Rewriter) -> Outcome:
    """reshape(splat(x)) -> splat(x), and the same for from_elements."""
    producer = op.src.op
    if not isinstance(producer, ops.SplatOp | ops.FromElementsOp):
        return Miss("the source is not made of scalars")
    if op.src.type.dynamic_axes or op.result.type.dynamic_axes:
        return Miss("the shape is not static")
    return type(producer)(producer.operands, [op.result.type])


def _joinable_producer(op: Regrouping) -> Regrouping | None:
    """The reshape that gives the source, if nothing but shapes changes and no rank is 0."""
    first = op.src.op
    if not isinstance(first, Regrouping):
        return None
    types = (first.src.type, op.src.type, op.result.type)
    if len({type_.with_shape(()) for type_ in types}) > 1:
        return None
    if any(isinstance(type_, MemRefType) and type_.layout for type_ in types):
        return None
    return first if all(t.rank for t in types) or not any(t.dynamic_axes for t in types) else None


def _regrouped(
    op: Regrouping, source: Value[Any], lengths: Sequence[int], sizes: Sequence[OpFoldResult] | None
) -> Outcome:
    """What gives the op's result from `source`: by expanding to `sizes`, or else by collapsing."""
    if source.type is op.result.type:
        return source
    groups = [range(end - n, end) for n, end in zip(lengths, accumulate(lengths), strict=True)]
    fields: dict[str, Any] = {"src": source, "reassociation": groups, "result": op.result.type}
    dialect = op.name.partition(".")[0]
    if sizes is None:
        return op_class(f"{dialect}.collapse_shape").create(**fields)
    static, dynamic = split_mixed(sizes)
    return op_class(f"{dialect}.expand_shape").create(
        static_output_shape=static, output_shape=dynamic, **fields
    )


def _nested_lengths(outer: Reassociation, inner: Reassociation) -> list[int]:
    return [sum(len(inner[axis]) for axis in group) for group in outer]


def _lengths_within(fine: Reassociation, coarse: Reassociation) -> list[int] | None:
    """How many groups of `fine` make each of `coarse`, if none lies across a boundary."""
    count_up_to = {group[-1]: number for number, group in enumerate(fine, start=1)}
    if any(group[-1] not in count_up_to for group in coarse):
        return None
    return [count_up_to[group[-1]] - count_up_to.get(group[0] - 1, 0) for group in coarse]


def _product(builder: Builder, sizes: Sequence[OpFoldResult]) -> OpFoldResult:
    """The size of merged axes: a number exactly if they all are. No real size overflows."""
    number, values = prod(s for s in sizes if isinstance(s, int)), split_mixed(sizes)[1]
    if not values:
        return number

    def times(a: Value, b: Value) -> Value:
        return builder.value(MulIOp.create(lhs=a, rhs=b, overflow_flags={"nsw"}, result=INDEX))

    return reduce(times, [*values, builder.constant(number)])


@pattern(ops.CollapseShapeOp)
def collapse_of_reshape(op: CollapseLike, rewriter: Rewriter) -> Outcome:
    """collapse(collapse(x)) -> collapse(x); collapse(expand(x)) -> x, or one reshape of it."""
    if (first := _joinable_producer(op)) is None:
        return _NO_PAIR
    if not isinstance(first, ExpandLike):
        return _regrouped(
            op, first.src, _nested_lengths(op.reassociation, first.reassociation), None
        )
    if (lengths := _lengths_within(first.reassociation, op.reassociation)) is not None:
        return _regrouped(op, first.src, lengths, None)
    if (lengths := _lengths_within(op.reassociation, first.reassociation)) is None:
        return Miss("the groups overlap")
    middle = first.mixed_output_shape
    sizes = [_product(rewriter, [middle[axis] for axis in group]) for group in op.reassociation]
    return _regrouped(op, first.src, lengths, sizes)


@pattern(ops.ExpandShapeOp)
def expand_of_reshape(op: ExpandLike, rewriter: Rewriter) -> Outcome:
    """expand(expand(x)) -> expand(x); expand(collapse(x)) -> x, or one reshape of it."""
    if (first := _joinable_producer(op)) is None:
        return _NO_PAIR
    source, sizes = first.src, op.mixed_output_shape
    if isinstance(first, ExpandLike):
        return _regrouped(op, source, _nested_lengths(first.reassociation, op.reassociation), sizes)
    old, new = source.type.shape, op.result.type.shape
    is_collapse = len(old) >= len(new)
    # Through rank 0, all the axes are one group.
    pairs = [*zip(first.reassociation, op.reassociation, strict=True)] or [
        (range(len(old)), range(len(new)))
    ]
    lengths: list[int] = []
    for before, after in pairs:
        had, has = tuple(old[axis] for axis in before), tuple(new[axis] for axis in after)
        runs = _run_lengths(had, has) if is_collapse else _run_lengths(has, had)
        if runs is None and had == has:
            same = (same_size((source, a), sizes[b]) for a, b in zip(before, after, strict=True))
            runs = [1] * len(had) if all(same) else None
        if runs is None:
            return Miss("the elements may be grouped in another way")
        lengths += runs
    return _regrouped(op, source, lengths, None if is_collapse else sizes)


def _run_lengths(fine: Shape, coarse: Shape) -> list[int] | None:
    """How many axes of `fine` are sure to make each of `coarse`, given equal element counts."""
    if 0 in coarse or coarse.count(None) > 1 or not coarse:
        return None
    # One axis takes what the others leave. With none of them zero, its size follows from theirs.
    free = coarse.index(None) if None in coarse else len(coarse) - 1
    left = _leading_runs(fine, coarse[:free])
    right = _leading_runs(fine[::-1], coarse[:free:-1])
    if left is None or right is None or (rest := len(fine) - sum(left) - sum(right)) < 1:
        return None
    return [*left, rest, *right[::-1]]


def _leading_runs(fine: Shape, sizes: Shape) -> list[int] | None:
    lengths: list[int] = []
    for size in sizes:
        rest = fine[sum(lengths) :]
        fitting = (n for n in range(1, len(rest) + 1) if static_product(rest[:n]) == size)
        if (length := next(fitting, None)) is None:
            return None
        lengths.append(length)
    return lengths


@pattern(ops.CollapseShapeOp)
def sharpen_collapse(op: ops.CollapseShapeOp, rewriter: Rewriter) -> Outcome:
    """collapse(cast(x)) -> cast(collapse(x))."""
    if (source := uncast(op.src)) is op.src:
        return NOTHING_TO_LEARN
    shape = collapsed_shape(source.type.shape, op.reassociation)
    if not is_possible(shape) or not (shape or set(source.type.shape) <= {1, None}):
        return Miss("{} cannot be collapsed so", source.type)
    return retyped(op, rewriter, op.result.type.with_shape(shape), src=source)


@pattern(ops.ExpandShapeOp)
def sharpen_expansion(op: ops.ExpandShapeOp, rewriter: Rewriter) -> Outcome:
    """expand(cast(x : 8), [%c2, 4]) -> cast(expand(x, [2, 4]))."""
    if not has_constant_or_cast(op):
        return NOTHING_TO_LEARN
    source, sizes = uncast(op.src), op.mixed_output_shape
    for group, whole in zip(op.reassociation, source.type.shape, strict=True):
        span = slice(group[0], group[-1] + 1)
        known = with_constants(sizes[span])
        if whole is not None:
            known = _with_quotient(known, whole)
        if static_product(shape_of_mixed(known)) == whole:
            sizes[span] = known
    shape = shape_of_mixed(sizes)
    if shape == op.result.type.shape:
        return NOTHING_TO_LEARN
    source_type = source.type.with_shape(collapsed_shape(shape, op.reassociation))
    if not (
        is_possible(shape + source_type.shape) and may_have_same_shape(source.type, source_type)
    ):
        return Miss("the sizes do not multiply out to {}", source.type)
    static, dynamic = split_mixed(sizes)
    return retyped(
        op,
        rewriter,
        op.result.type.with_shape(shape),
        src=build.cast(rewriter, source, source_type),
        static_output_shape=static,
        output_shape=dynamic,
    )


def _with_quotient(sizes: list[OpFoldResult], total: int) -> list[OpFoldResult]:
    """With a lone unknown size worked out from the product of them all."""
    numbers = [size for size in sizes if isinstance(size, int)]
    if len(numbers) != len(sizes) - 1 or 0 in numbers:
        return sizes
    return [size if isinstance(size, int) else total // prod(numbers) for size in sizes]


@FOLD.model(ops.ReshapeOp)
def reshape_to_own_shape(op: ops.ReshapeOp) -> Folded:
    """reshape(x, shape of x) -> x."""
    type_ = op.source.type
    if type_ is not op.result.type or not isinstance(type_, TensorType):
        return None
    if len(type_.dynamic_axes) <= 1 and 0 not in type_.shape:
        return op.source
    if not isinstance(shape := op.shape.op, ops.FromElementsOp):
        return None
    is_same = all(same_size(size, (op.source, axis)) for axis, size in enumerate(shape.elements))
    return op.source if is_same else None


@pattern(ops.ReshapeOp)
def reshape_of_reshape(op: ops.ReshapeOp, rewriter: Rewriter) -> Outcome:
    """reshape(reshape(x, a), b) -> reshape(x, b)."""
    if not isinstance(first := op.source.op, ops.ReshapeOp):
        return _NO_PAIR
    if counts_differ(first.source.type, op.result.type):
        return Miss("the element counts differ")
    rewriter.update(op, source=first.source)
    return DONE
