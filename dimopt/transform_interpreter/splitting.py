"""The steps that plan sizes for a loop and split it."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine.ops import AffineApplyOp
from dimopt.dialects.transform import structured as ops
from dimopt.dialects.transform.base import is_param
from dimopt.ir import DimoptError, IntegerAttr, Operation, OpFoldResult
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder
from dimopt.transform_interpreter.interfaces import STEP, Payload, silenceable
from dimopt.transform_interpreter.state import TransformState
from dimopt.transform_interpreter.targets import (
    WRONG_KIND,
    Target,
    check_available,
    refuse_if,
    sizes_in,
    tileable_targets,
)
from dimopt.transforms.tiling.multitile import emit_multitile_sizes, multitile_sizes
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.plan import continuous_plan, describe_plan
from dimopt.transforms.tiling.split import reason_against_split, split


def _plannable(op: ops.SizesOp, target: Target) -> Nest:
    nest = target.nest()
    if op.target_size <= 0:
        raise silenceable(op, f"target_size must be positive, but is {op.target_size}")
    refuse_if(nest.reason_against([op.dimension]), op, nest.op)
    if is_param(op.results[0].type) and not isinstance(nest.extents[op.dimension], Const):
        message = "cannot compute parametric tile sizes for dynamically shaped payload op"
        raise silenceable(op, message, (nest.op, "payload op"))
    return nest


@STEP.model(ops.ContinuousTileSizesOp)
def continuous_tile_sizes(op: ops.ContinuousTileSizesOp, state: TransformState) -> list[Payload]:
    if (count := len(state.ops(op.target))) != 1:
        raise silenceable(op, f"requires exactly one target (got {count})")
    nest = _plannable(op, tileable_targets(op, state, "expected Linalg Op")[0])
    chunks = continuous_plan(nest.sizes, nest.extents[op.dimension], op.target_size)
    tiles = [chunk.tile for chunk in chunks]
    message, details = describe_plan(nest.op, op.dimension, chunks)
    state.host.explain(nest.op.location, message, **details)
    if is_param(op.tile_sizes.type):
        static = [size.value for *_, size in chunks if isinstance(size, Const)]
        return [[*map(IntegerAttr, tiles)], [*map(IntegerAttr, static)]]
    builder = Builder.before(nest.op)
    constants = [builder.constant(size).owner for size in tiles]
    maps = [nest.sizes.applied([chunk.size]) for chunk in chunks]
    sizes = [AffineApplyOp.create(map=each.map, map_operands=each.inputs) for each in maps]
    return [constants, [*map(builder.insert, sizes)]]


@STEP.model(ops.MultiTileSizesOp)
def multi_tile_sizes(op: ops.MultiTileSizesOp, state: TransformState) -> Sequence[Payload]:
    if op.divisor <= 0:
        raise silenceable(op, f"divisor must be positive, but is {op.divisor}")
    nests = [_plannable(op, target) for target in tileable_targets(op, state, WRONG_KIND)]
    plans = []
    for nest in nests:
        extent, plan = nest.extents[op.dimension], None
        if isinstance(extent, Const):
            plan = multitile_sizes(extent.value, op.target_size, op.divisor)
            if plan is None:
                why = f"no multiples of {op.divisor} add up to its extent of {extent}"
                raise silenceable(op, "failed to compute multi-size tiling sizes", (nest.op, why))
        plans.append(plan)
    if is_param(op.low_size.type):
        return [[IntegerAttr(plan[column]) for plan in plans if plan] for column in range(3)]
    rows = []
    for nest, plan in zip(nests, plans, strict=True):
        builder = Builder.before(nest.op)
        if plan:
            rows.append([builder.constant(size) for size in plan])
        else:
            value = nest.sizes.value(builder, nest.extents[op.dimension])
            rows.append(emit_multitile_sizes(builder, value, op.target_size, op.divisor))
    return [[row[column].owner for row in rows] for column in range(3)]


@STEP.model(ops.SplitOp)
def split_ops(op: ops.SplitOp, state: TransformState) -> list[Payload]:
    loop, requests = op.dimension, _chunks_by_target(op, len(state.ops(op.target)), state)
    targets = tileable_targets(op, state, "only applies to structured ops")
    uncut = []
    for target, chunks in zip(targets, requests, strict=True):
        check_available(op, chunks, target.op)
        nest = target.nest()
        exprs = [*map(nest.sizes.definition_of, chunks)]
        refuse_if(reason_against_split(nest, loop, exprs), op, nest.op)
        if not op.multiway and nest.sizes.is_at_most(nest.extents[loop], exprs[0]):
            uncut.append(nest.op)
    if 0 < len(uncut) < len(targets):
        raise silenceable(
            op,
            "splitting does not produce the second part for a subset of targets",
            (op, "expected splitting to produce the second part of all or none of the targets"),
            (uncut[0], "first target with no second part"),
        )
    rows = []
    for target, chunks in zip(targets, requests, strict=True):
        rows.append(row := _split(target, loop, chunks, state))
        state.count_copies(op, target.op, len(row) - 1)
        message = f"{target.op.name}, dimension {loop}: {len(row)} pieces"
        state.host.explain(target.op.location, message, dimension=loop, pieces=len(row))
    firsts = rows[0] if op.multiway else [row[0] for row in rows]
    seconds = [] if op.multiway else [piece for row in rows for piece in row[1:]]
    return [firsts, seconds] if len(op.pieces) == 2 else [firsts + seconds]


def _chunks_by_target(
    op: ops.SplitOp, count: int, state: TransformState
) -> list[list[OpFoldResult]]:
    if op.multiway and count != 1:
        message = f"requires exactly one target when multiway split is enabled (got {count})"
        raise silenceable(op, message)
    if op.dynamic_chunk_sizes is None:
        return [[op.static_chunk_sizes]] * count
    refusal = "expected dynamic split point handle to point to a single-result index-typed op"
    sizes = sizes_in(op.dynamic_chunk_sizes, op, state, refusal, "dynamic split point")
    if op.multiway:
        return [sizes]
    if len(sizes) != count:
        raise DimoptError(
            op.location,
            "expected the dynamic split point handle to point to as many operations "
            f"({len(sizes)}) as the target handle ({count})",
        )
    return [[size] for size in sizes]


def _split(
    target: Target, loop: int, chunks: Sequence[OpFoldResult], state: TransformState
) -> list[Operation]:
    nest = target.nest()
    exprs = [*map(nest.sizes.definition_of, chunks)]
    # Upstream cuts each static chunk from what the last cut left, and scripts expect that IR.
    is_static = all(isinstance(size, Const) for size in (nest.extents[loop], *exprs))
    pieces = [nest.op]
    for cuts in [[size] for size in exprs] if is_static and exprs else [exprs]:
        pieces[-1:] = parts = split(nest, loop, cuts)
        state.extents.changed(nest.tiles)
        if len(parts) < 2:
            break
        nest = Target(parts[-1], nest.tiles[parts[-1]]).nest()
    return pieces
