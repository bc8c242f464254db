"""Simplifies the reading of sizes. The memref dialect uses these for its own ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from weakref import WeakKeyDictionary

from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.reshapes import CollapseLike
from dimopt.dialects.tensor.sized import CastLike, DimLike, shape_of
from dimopt.dialects.tensor.tracing import Origin, OriginFinder, step_back, trace_size
from dimopt.ir import (
    FOLD,
    INDEX,
    AffineExpr,
    Axis,
    IntegerAttr,
    Operation,
    OpFoldResult,
    ShapedType,
    Value,
)
from dimopt.ir.affine import Dim
from dimopt.ir.registry import op_class
from dimopt.rewrite import DONE, Builder, Folded, Listener, Miss, Outcome, Rewriter, pattern

# What each run of the driver has traced, so that a chain is walked once and not once for each link.
_TRACED: WeakKeyDictionary[Listener, dict[Axis, Origin]] = WeakKeyDictionary()

_NO_AXIS = Miss("the axis is not a constant that the source is known to have")


def traced_by(rewriter: Rewriter) -> dict[Axis, Origin]:
    return _TRACED.setdefault(rewriter.listener, {})


@FOLD.model(ops.DimOp)
def static_size(op: DimLike) -> Folded:
    """dim(x : 4x?, 0) -> 4."""
    size = None if (axis := op.axis) is None else shape_of(op.source.type)[axis]
    return None if size is None else IntegerAttr(size, INDEX)


@FOLD.model(ops.RankOp)
def static_rank(op: Operation) -> Folded:
    """rank(x : 4x?) -> 2."""
    type_ = op.operands[0].type
    return IntegerAttr(type_.rank, INDEX) if isinstance(type_, ShapedType) else None


@pattern(ops.DimOp)
def dim_of_producer(op: DimLike, rewriter: Rewriter) -> Outcome:
    """dim(empty(n), 0) -> n, and so through any op that says where its sizes come from."""
    return dim_from_origin(op, rewriter, step_back)


def dim_from_origin(op: DimLike, rewriter: Rewriter, back: OriginFinder) -> Outcome:
    """The size from where it is first found, by steps `back` from op to op."""
    if (axis := op.axis) is None:
        return _NO_AXIS
    origin = trace_size(op.source, axis, traced_by(rewriter), back)
    if origin == (op.source, axis) or origin is op.result:
        return Miss("the source does not say where the size comes from")
    return build.size_value(rewriter, origin)


@pattern(ops.DimOp, ops.RankOp)
def shape_before_cast(op: Operation, rewriter: Rewriter) -> Outcome:
    """dim(cast(x), i) -> dim(x, i), and the same for rank."""
    cast = op.operands[0].op
    if not isinstance(cast, CastLike) or not isinstance(cast.source.type, ShapedType):
        return Miss("the source is not cast from a ranked type")
    if isinstance(op, DimLike) and not cast.source.type.rank:
        return Miss("the source has no axes")
    rewriter.set_operands(op, [cast.source, *op.operands[1:]])
    return DONE


@pattern(ops.DimOp)
def dim_of_reshape(op: ops.DimOp, rewriter: Rewriter) -> Outcome:
    """dim(reshape(x, shape), i) -> shape[i]."""
    if not isinstance(reshape := op.source.op, ops.ReshapeOp):
        return Miss("the source is not a reshape")
    size = rewriter.value(ops.ExtractOp.create(tensor=reshape.shape, indices=[op.index]))
    if size.type is INDEX:
        return size
    return op_class("arith.index_cast").create(source=size, result=INDEX)


def _terms(value: Value, axis: int) -> list[Origin]:
    """The sizes that the op of `value` adds up, or multiplies, to get this one."""
    op = value.op
    if isinstance(op, CollapseLike):
        return [(op.src, member) for member in op.reassociation[axis]]
    if isinstance(op, ops.PadOp):
        return [(op.source, axis), op.mixed_low[axis], op.mixed_high[axis]]
    if isinstance(op, ops.ConcatOp) and axis == op.dim:
        return [(each, axis) for each in op.inputs]
    return []


@pattern(ops.DimOp)
def dim_by_arithmetic(op: DimLike, rewriter: Rewriter) -> Outcome:
    """dim(collapse(x : ?x4), 0) -> dim(x, 0) * 4, and sums for pad and concat."""
    if (axis := op.axis) is None:
        return _NO_AXIS
    terms = [trace_size(*t) if isinstance(t, tuple) else t for t in _terms(op.source, axis)]
    if not terms:
        return Miss("the size is not computed from others")
    # Otherwise each link of a chain would get its own copy of the arithmetic of all before it.
    if any(isinstance(term, tuple) and _terms(*term) for term in terms) and not all(
        isinstance(user, DimLike) for user in op.source.users
    ):
        return Miss("the sizes that it is computed from are computed too")
    sizes = [term if isinstance(term, int) else build.size_value(rewriter, term) for term in terms]
    is_product = isinstance(op.source.op, CollapseLike)
    return rewriter.index(combined(rewriter, sizes, is_product=is_product))


def combined(b: Builder, sizes: Sequence[OpFoldResult], *, is_product: bool) -> OpFoldResult:
    """The product or the sum of the sizes: a number exactly if they all are."""
    from dimopt.dialects.affine.build import apply  # Rarely needed, and slow to import.

    terms: list[AffineExpr] = [Dim(position) for position in range(len(sizes))]
    total = apply(b, reduce(mul if is_product else add, terms), sizes)
    return total if all(isinstance(size, int) for size in sizes) else b.index(total)
