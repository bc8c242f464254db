"""Simplifies casts, new tensors and concatenations, and imports the other tensor patterns."""

from __future__ import annotations

from dimopt.dialects.tensor import (
    build,
    dim_patterns,
    ops,
    pad_patterns,
    reshape_patterns,
    slice_patterns,
)
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    is_possible,
    merged_shape,
    rebuilt,
    refines,
    retyped,
    says_as_much,
    uncast,
    with_constant_sizes,
)
from dimopt.dialects.tensor.sized import CastLike, concatenated_shape, may_have_same_shape, shape_of
from dimopt.ir import (
    FOLD,
    TensorType,
    Type,
    shapes_compatible,
)
from dimopt.ir.interfaces import defer_models
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

__all__ = ["dim_patterns", "pad_patterns", "reshape_patterns", "slice_patterns"]

defer_models(
    __name__,
    element_patterns="tensor.extract tensor.from_elements tensor.gather tensor.insert tensor.splat",
)


@FOLD.model(ops.CastOp, ops.BitcastOp)
def cast_to_own_type(op: CastLike) -> Folded:
    """cast(x) -> x when the type stays the same."""
    return op.source if op.source.type is op.dest.type else None


def _adds_nothing(middle: Type, *ends: Type) -> bool:
    """Whether all that `middle` says of a tensor is also said by one of the `ends`."""
    if not isinstance(middle, TensorType):
        return True
    ranked = [end for end in ends if isinstance(end, TensorType)]
    return any(end.encoding is middle.encoding for end in ranked) and says_as_much(
        merged_shape(ranked[0].shape, ranked[-1].shape), middle.shape
    )


@pattern(ops.CastOp, ops.BitcastOp)
def cast_of_cast(op: CastLike, rewriter: Rewriter) -> Outcome:
    """cast(cast(x)) -> cast(x), unless the type between says more than the other two."""
    first = op.source.op
    if not (isinstance(first, CastLike) and type(first) is type(op)):
        return Miss("the source is not the same kind of cast")
    ends = first.source.type, op.dest.type
    if not (may_have_same_shape(*ends) and _adds_nothing(op.source.type, *ends)):
        return Miss("something would be lost with {}", op.source.type)
    rewriter.update(op, source=first.source)
    return DONE


@pattern(ops.EmptyOp, ops.SplatOp)
def constant_sizes(op: ops.EmptyOp | ops.SplatOp, rewriter: Rewriter) -> Outcome:
    """empty(%c4) : ? -> cast(empty() : 4)."""
    return with_constant_sizes(op, rewriter, "dynamic_sizes")


@pattern(ops.GenerateOp)
def constant_extents(op: ops.GenerateOp, rewriter: Rewriter) -> Outcome:
    """generate(%c4) : ? -> cast(generate() : 4)."""
    return with_constant_sizes(op, rewriter, "dynamic_extents")


@pattern(ops.CastOp)
def cast_of_empty(op: ops.CastOp, rewriter: Rewriter) -> Outcome:
    """cast(empty(n) to 4) -> empty() : 4."""
    empty, type_ = op.source.op, op.dest.type
    if not (isinstance(empty, ops.EmptyOp) and refines(type_, empty.result.type)):
        return Miss("it does not add sizes to an empty tensor")
    sizes = zip(empty.mixed_sizes, shape_of(type_), strict=True)
    return rebuilt(empty, rewriter, type_, dynamic_sizes=[old for old, new in sizes if new is None])


@pattern(ops.ConcatOp)
def needless_inputs(op: ops.ConcatOp, rewriter: Rewriter) -> Outcome:
    """concat(x, nothing) -> concat(x) -> x."""
    inputs = [each for each in op.inputs if each.type.shape[op.dim] != 0] or op.inputs[:1]
    if len(inputs) == 1:
        return build.cast(rewriter, inputs[0], op.result.type)
    if len(inputs) == len(op.inputs):
        return Miss("every input may add something")
    rewriter.update(op, inputs=inputs)
    return DONE


@pattern(ops.ConcatOp)
def sharpen_concat(op: ops.ConcatOp, rewriter: Rewriter) -> Outcome:
    """concat(cast(x : 2), y : 3) : ? -> cast(concat(x, y) : 5)."""
    inputs, type_ = tuple(map(uncast, op.inputs)), op.result.type
    shape = concatenated_shape([each.type.shape for each in inputs], op.dim)
    if shape is None or not (shapes_compatible(shape, type_.shape) and is_possible(shape)):
        return Miss("the sizes do not add up to those of {}", type_)
    shape = merged_shape(shape, type_.shape)
    if inputs == op.inputs and shape == type_.shape:
        return NOTHING_TO_LEARN
    return retyped(op, rewriter, type_.with_shape(shape), inputs=inputs)


@pattern(ops.ConcatOp)
def shared_concat_sizes(op: ops.ConcatOp, rewriter: Rewriter) -> Outcome:
    """concat(x : ?x4, y : ?x?) -> concat(x, cast(y to ?x4)), along axis 0."""
    shared = [None if axis == op.dim else size for axis, size in enumerate(op.result.type.shape)]
    types = [
        each.type.with_shape(merged_shape(each.type.shape, tuple(shared))) for each in op.inputs
    ]
    if tuple(types) == op.operand_types:
        return Miss("each input has the static sizes of the result")
    pairs = zip(op.inputs, types, strict=True)
    rewriter.update(op, inputs=[build.cast(rewriter, each, type_) for each, type_ in pairs])
    return DONE
