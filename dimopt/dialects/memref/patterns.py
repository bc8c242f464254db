"""Simplifies memref ops. Sizes and reshapes follow the rules that tensors do."""

from __future__ import annotations

from dimopt.dialects.memref import build, ops, strided_patterns
from dimopt.dialects.memref.atomics import AtomicAccess
from dimopt.dialects.memref.globals import constant_element
from dimopt.dialects.memref.layouts import collapsed_type, expanded_type, subview_type
from dimopt.dialects.memref.retyping import access_before_cast, uncast_view
from dimopt.dialects.memref.views import can_cast
from dimopt.dialects.tensor import dim_patterns, reshape_patterns
from dimopt.dialects.tensor.patterns import cast_to_own_type
from dimopt.dialects.tensor.reshapes import collapsed_shape
from dimopt.dialects.tensor.retyping import (
    NOTHING_TO_LEARN,
    is_possible,
    retyped,
    with_constant_sizes,
    with_constants,
)
from dimopt.dialects.tensor.sized import may_have_same_shape
from dimopt.dialects.tensor.slice_patterns import covers, lists_of, sharpened_lists
from dimopt.dialects.tensor.slices import overrun, slice_fields
from dimopt.ir import (
    FOLD,
    MemRefType,
    Operation,
    ReturnLike,
    UnknownOp,
    constant_int,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.layouts import strided_layout
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

__all__ = ["strided_patterns"]

FOLD.model(ops.CastOp, ops.MemorySpaceCastOp)(cast_to_own_type)
FOLD.model(ops.DimOp)(dim_patterns.static_size)
FOLD.model(ops.RankOp)(dim_patterns.static_rank)
FOLD.model(ops.ExpandShapeOp, ops.CollapseShapeOp)(reshape_patterns.no_regrouping)
pattern(ops.CastOp, ops.LoadOp, ops.StoreOp, ops.DeallocOp, AtomicAccess)(access_before_cast)
pattern(ops.DimOp)(dim_patterns.dim_of_producer)
pattern(ops.DimOp)(dim_patterns.dim_by_arithmetic)
pattern(ops.DimOp, ops.RankOp)(dim_patterns.shape_before_cast)
pattern(ops.CollapseShapeOp)(reshape_patterns.collapse_of_reshape)
pattern(ops.ExpandShapeOp)(reshape_patterns.expand_of_reshape)


@FOLD.model(ops.LoadOp)
def element_of_constant(op: ops.LoadOp) -> Folded:
    """get_global(constant)[1, 2] -> that element, and any element of a splat."""
    return constant_element(op.memref, [*map(constant_int, op.indices)])


@pattern(ops.CopyOp)
def needless_copy(op: ops.CopyOp, rewriter: Rewriter) -> Outcome:
    """copy(m, m) -> nothing, as is a copy of no elements."""
    is_empty = any(isinstance(t, MemRefType) and 0 in t.shape for t in op.operand_types)
    return [] if is_empty or op.source is op.target else Miss("it may change the target")


@pattern(ops.CopyOp)
def copy_before_cast(op: ops.CopyOp, rewriter: Rewriter) -> Outcome:
    """copy(cast(a), cast(b)) -> copy(a, b)."""
    source, target = views = tuple(map(uncast_view, op.operands))
    if views == op.operands or not may_have_same_shape(source.type, target.type):
        return NOTHING_TO_LEARN
    rewriter.set_operands(op, views)
    return DONE


@pattern(ops.AllocOp, ops.AllocaOp, ops.ReallocOp)
def unread_buffer(op: Operation, rewriter: Rewriter) -> Outcome:
    """alloc that is only written and freed -> nothing."""
    (buffer,) = op.results

    def is_blind(user: Operation) -> bool:
        if isinstance(user, ops.DeallocOp):
            return not isinstance(op, ops.ReallocOp)  # Or the old buffer would never be freed.
        return isinstance(user, ops.StoreOp) and user.value is not buffer

    if not all(map(is_blind, buffer.users)):
        return Miss("the buffer may be read")
    for user in [*buffer.users, op]:
        rewriter.erase(user)
    return DONE


def _may_allocate_on_stack(op: Operation) -> bool:
    """Whether it may leave something on the stack. An inner scope frees its own."""
    if isinstance(op, ops.AllocaOp | UnknownOp):
        return True
    blocks = (block for region in op.regions for block in region.blocks)
    inner = (each for block in blocks for each in block.ops)
    return not isinstance(op, ops.AllocaScopeOp) and any(map(_may_allocate_on_stack, inner))


@pattern(ops.AllocaScopeOp)
def needless_scope(op: ops.AllocaScopeOp, rewriter: Rewriter) -> Outcome:
    """alloca_scope { a } -> a, if a allocates nothing or the scope around it ends at once."""
    ends_at_once = isinstance(op.next, ReturnLike | ops.AllocaScopeReturnOp)
    if not ends_at_once and any(map(_may_allocate_on_stack, op.body.entry.ops)):
        return Miss("it may free something")
    return rewriter.inline(op.body.entry)


@pattern(ops.AllocOp, ops.AllocaOp)
def constant_buffer_sizes(op: ops.AllocLike, rewriter: Rewriter) -> Outcome:
    """alloc(%c4) : ? -> cast(alloc() : 4)."""
    return with_constant_sizes(op, rewriter, "dynamic_sizes")


@pattern(ops.SubViewOp)
def view_of_everything(op: ops.SubViewOp, rewriter: Rewriter) -> Outcome:
    """m[all] -> m, if the sizes are static."""
    if op.sizes or not (covers(op, op.source) and can_cast(op.source.type, op.result.type)):
        return Miss("it may leave something out")
    return build.cast(rewriter, op.source, op.result.type)


@pattern(ops.SubViewOp)
def sharpen_subview(op: ops.SubViewOp, rewriter: Rewriter) -> Outcome:
    """cast(m)[%c0][%c4][%c1] -> cast(m[0][4][1])."""
    source = uncast_view(op.source)
    if overrun(source.type.shape, *lists_of(op)):
        source = op.source
    lists = sharpened_lists(op, source.type.shape)
    if source is op.source and lists == lists_of(op):
        return NOTHING_TO_LEARN
    type_ = subview_type(source.type, *lists, op.kept_axes)
    layout = strided_layout(type_)
    if layout is None or 0 in layout.strides or not can_cast(type_, op.result.type):
        return Miss("{} cannot stand for the view", type_)
    return retyped(op, rewriter, type_, source=source, **slice_fields(*lists))


@pattern(ops.CollapseShapeOp)
def sharpen_collapsed_view(op: ops.CollapseShapeOp, rewriter: Rewriter) -> Outcome:
    """collapse(cast(m)) -> cast(collapse(m))."""
    if (source := uncast_view(op.src)) is op.src or not op.reassociation:
        return NOTHING_TO_LEARN
    type_ = collapsed_type(source.type, op.reassociation)
    if type_ is None or not (is_possible(type_.shape) and can_cast(type_, op.result.type)):
        return Miss("{} cannot be collapsed so", source.type)
    return retyped(op, rewriter, type_, src=source)


@pattern(ops.ExpandShapeOp)
def sharpen_expanded_view(op: ops.ExpandShapeOp, rewriter: Rewriter) -> Outcome:
    """expand(cast(m : 8), [%c2, 4]) -> cast(expand(m, [2, 4]))."""
    source, sizes = uncast_view(op.src), with_constants(op.mixed_output_shape)
    shape = shape_of_mixed(sizes)
    if source is op.src or collapsed_shape(shape, op.reassociation) != source.type.shape:
        return NOTHING_TO_LEARN
    type_ = expanded_type(source.type, shape, op.reassociation)
    if not can_cast(type_, op.result.type):
        return Miss("{} cannot stand for the view", type_)
    static, dynamic = split_mixed(sizes)
    return retyped(
        op, rewriter, type_, src=source, static_output_shape=static, output_shape=dynamic
    )


@FOLD.model(ops.AssumeAlignmentOp)
def already_aligned(op: ops.AssumeAlignmentOp) -> Folded:
    """assume_alignment(assume_alignment(m, 64), 16) -> assume_alignment(m, 64)."""
    first = op.memref.op
    is_known = isinstance(first, ops.AssumeAlignmentOp) and first.alignment >= op.alignment
    return op.memref if is_known else None
