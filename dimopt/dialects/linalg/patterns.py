"""Makes the shapes of structured ops as static as can be, and removes those that do nothing.

It also imports the other linalg patterns.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from dimopt.dialects.linalg import fill_patterns, ops, relayout_patterns
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import CastOp
from dimopt.dialects.tensor.retyping import NOTHING_TO_LEARN, refines, uncast
from dimopt.ir import (
    FOLD,
    INDEX,
    AffineMap,
    BlockArgument,
    IntegerAttr,
    TensorType,
    Type,
    Value,
)
from dimopt.ir.interfaces import defer_models
from dimopt.ir.structure import structure_of
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

__all__ = ["fill_patterns", "relayout_patterns"]

defer_models(__name__, transpose_patterns="linalg.transpose linalg.broadcast")

_ON_TENSORS = Miss("it works on tensors")


@FOLD.model(ops.IndexOp)
def counter_of_unit_loop(op: ops.IndexOp) -> Folded:
    """index(d) -> 0 when loop d runs once."""
    nest = structure_of(op.block.owner) if op.block.parent and op.block.parent.parent else None
    return IntegerAttr(0, INDEX) if nest and nest.static_extent(op.dim) == 1 else None


def _promised_type(result: Value) -> Type:
    """The type that a cast in the same block says a result has, if that can be relied on."""
    for user in result.users:
        is_beside = isinstance(user, CastOp) and user.parent is result.block
        if is_beside and refines(user.results[0].type, result.type):
            from dimopt.analysis.poison import may_rely_on  # Rarely needed, and slow to import.

            if may_rely_on(user, result):
                return user.results[0].type
    return result.type


@lru_cache(maxsize=1024)
def _with_shared_extents(types: Sequence[Type], maps: Sequence[AffineMap]) -> Sequence[Type]:
    """Gives each dynamic axis the size of a static one that the same loop runs over."""
    if not all(map_.is_projected_permutation for map_ in maps):
        return types
    extents = {
        loop: size
        for type_, map_ in zip(types, maps, strict=True)
        if isinstance(type_, TensorType)
        for loop, size in zip(map_.bare_dims, type_.shape, strict=True)
        if size is not None
    }
    return [
        type_.with_shape(
            extents.get(loop) if size is None else size
            for loop, size in zip(map_.bare_dims, type_.shape, strict=True)
        )
        if isinstance(type_, TensorType)
        else type_
        for type_, map_ in zip(types, maps, strict=True)
    ]


@pattern(ops.LinalgOp, ops.SoftmaxOp)
def sharpen_shapes(op: ops.DestinationOp, rewriter: Rewriter) -> Outcome:
    """op(cast(x : 4), y : ?) -> cast(op(x, cast(y to 4)))."""
    current = op.operand_types
    if not any(isinstance(type_, TensorType) and type_.dynamic_axes for type_ in current):
        return Miss("it has no dynamic tensor")
    operands: Sequence[Value[Any]] = op.operands
    sources: list[Value] = [uncast(value) for value in operands]
    types = [source.type for source in sources]
    for number, result in enumerate(op.results, op.input_count):
        promised = _promised_type(result)
        if promised is not result.type and refines(promised, types[number]):
            types[number] = promised
    if nest := structure_of(op):
        types = list(_with_shared_extents(tuple(types), nest.maps))
    if tuple(types) == current:
        return Miss("no more is known of its shapes")
    if not op.is_valid_on(types):
        return Miss("the static sizes disagree")
    operands = [tensor.cast(rewriter, v, type_) for v, type_ in zip(sources, types, strict=True)]
    results = rewriter.insert(op.with_operands(operands)).results
    return [tensor.cast(rewriter, results[old.index], old.type) for old in op.results]


@pattern(ops.GenericOp, ops.CopyOp, ops.TransposeOp, ops.BroadcastOp)
def plain_copy(op: ops.LinalgOp, rewriter: Rewriter) -> Outcome:
    """An op that yields each element of an input where it stands -> that input."""
    if op.regions and op.payload().first is not op.payload().last:
        return Miss("its body computes something")
    maps = op.loop_maps()
    if "reduction" in op.iterators() or not all(map_.is_identity for map_ in maps):
        return Miss("it moves elements")
    if isinstance(op, ops.CopyOp) and op.results and op.inputs[0] is not op.outputs[0]:
        return Miss("a copy says where the result should be kept")
    body, sources = op.payload(), []
    for value, output in zip(body.terminator.operands, op.outs, strict=True):
        if not (isinstance(value, BlockArgument) and value.parent is body):
            return Miss("it yields something other than an element")
        source = op.operands[value.index]
        if source is not output and (value.index >= op.input_count or not op.results):
            return Miss("it copies one output or buffer to another")
        if source is not output and not (
            refines(source.type, output.type) or refines(output.type, source.type)
        ):
            return Miss("{} cannot stand for {}", source.type, output.type)
        sources.append(source)
    return [tensor.cast(rewriter, sources[result.index], result.type) for result in op.results]


@pattern(ops.LinalgOp)
def buffers_before_casts(op: ops.LinalgOp, rewriter: Rewriter) -> Outcome:
    """op(memref.cast(m)) -> op(m), if the cast only forgets sizes or strides."""
    if op.results:
        return _ON_TENSORS
    from dimopt.dialects.memref.retyping import uncast_view  # Tensor programs need no memref op.

    views = tuple(map(uncast_view, op.operands))
    if views == op.operands or not op.is_valid_on([view.type for view in views]):
        return NOTHING_TO_LEARN
    rewriter.set_operands(op, views)
    return DONE


@pattern(ops.LinalgOp)
def empty_nest_on_buffers(op: ops.LinalgOp, rewriter: Rewriter) -> Outcome:
    """An op on memrefs with a loop of no iterations -> nothing."""
    if op.results:
        return _ON_TENSORS
    nest = structure_of(op)
    is_empty = nest and 0 in map(nest.static_extent, range(len(nest.loops)))
    return () if is_empty else Miss("each loop may run")
