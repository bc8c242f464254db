"""The steps that plan, split, tile and generalize. Each checks all its targets before it starts."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine.ops import AffineApplyOp
from dimopt.dialects.linalg.ops import LinalgOp
from dimopt.dialects.transform import structured as ops
from dimopt.dialects.transform.base import is_param
from dimopt.ir import (
    INDEX,
    AffineExpr,
    DimoptError,
    IntegerAttr,
    Mixed,
    Operation,
    Value,
    constant_int,
    join_mixed,
)
from dimopt.ir.affine import Const, fits_i64
from dimopt.ir.dominance import Dominance
from dimopt.ir.structure import structure_of
from dimopt.passes.script.state import Payload, State, silenceable, step
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.multitile import emit_multitile_sizes, multitile_sizes
from dimopt.transforms.tiling.nest import Nest, generalized
from dimopt.transforms.tiling.plan import continuous_plan, describe_plan
from dimopt.transforms.tiling.sizes import ZERO, Known
from dimopt.transforms.tiling.split import split, split_obstacle
from dimopt.transforms.tiling.tile import tile, tile_obstacle


def _known_extents(
    op: Operation, state: State, targets: Sequence[Operation], refusal: str
) -> list[Known]:
    known = []
    for target in targets:
        structure = structure_of(target)
        if structure is None:
            raise silenceable(op, refusal, (target, "target op"))
        known.append(state.facts.of(structure))
    return known


def _nest(target: Operation, known: Known) -> Nest:
    return Nest(target, known, slices_everything=True)


def _sizes_in(handle: Value, user: Operation, state: State, refusal: str, role: str) -> list[Mixed]:
    """The numbers of a param, or the results of a handle's ops."""
    sizes: list[Mixed] = []
    for item in state.payload(handle):
        if isinstance(item, Operation):
            if item.result_types != (INDEX,):
                raise silenceable(user, refusal, (item, role))
            sizes.append(item.results[0])
        elif isinstance(item, IntegerAttr) and fits_i64(item.value):
            sizes.append(item.value)
        else:
            raise silenceable(user, f"expected a size to be a 64-bit integer, but got {item}")
    return sizes


def _check_available(op: Operation, sizes: Sequence[Mixed], target: Operation) -> None:
    dominance = Dominance()
    for size in sizes:
        if isinstance(size, int) or constant_int(size) is not None:
            continue
        if not dominance.is_available(size, target):
            message = "a size does not dominate the op that it is meant for"
            raise silenceable(op, message, (size, "size defined here"), (target, "target op"))


def _refuse_if(obstacle: str | None, op: Operation, target: Operation) -> None:
    if obstacle:
        raise silenceable(op, obstacle, (target, "target op"))


def _plannable(op: ops.SizesOp, target: Operation, known: Known) -> Nest:
    nest = _nest(target, known)
    if op.target_size <= 0:
        raise silenceable(op, f"target_size must be positive, but is {op.target_size}")
    _refuse_if(nest.obstacle([op.dimension]), op, target)
    if is_param(op.results[0].type) and not isinstance(nest.extents[op.dimension], Const):
        message = "cannot compute parametric tile sizes for dynamically shaped payload op"
        raise silenceable(op, message, (target, "payload op"))
    return nest


@step(ops.ContinuousTileSizesOp)
def continuous_tile_sizes(op: ops.ContinuousTileSizesOp, state: State) -> list[Payload]:
    targets = state.ops(op.target)
    if len(targets) != 1:
        raise silenceable(op, f"requires exactly one target (got {len(targets)})")
    nest = _plannable(op, targets[0], _known_extents(op, state, targets, "expected Linalg Op")[0])
    chunks = continuous_plan(nest.sizes, nest.extents[op.dimension], op.target_size)
    tiles = [chunk.tile for chunk in chunks]
    message = f"{nest.op.name}, dimension {op.dimension}: {describe_plan(chunks)}"
    state.context.explain(nest.op.location, message, dimension=op.dimension, tiles=tiles)
    if is_param(op.tile_sizes.type):
        static = [size.value for _, size in chunks if isinstance(size, Const)]
        return [[*map(IntegerAttr, tiles)], [*map(IntegerAttr, static)]]
    builder = Builder.before(nest.op)
    return [
        [builder.constant(size).owner for size in tiles],
        [nest.sizes.emit(builder, AffineApplyOp, [chunk.size]) for chunk in chunks],
    ]


@step(ops.MultiTileSizesOp)
def multi_tile_sizes(op: ops.MultiTileSizesOp, state: State) -> Sequence[Payload]:
    targets = state.ops(op.target)
    if op.divisor <= 0:
        raise silenceable(op, f"divisor must be positive, but is {op.divisor}")
    known = _known_extents(op, state, targets, "transform applied to the wrong op kind")
    nests = [_plannable(op, *pair) for pair in zip(targets, known, strict=True)]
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


@step(ops.SplitOp)
def split_ops(op: ops.SplitOp, state: State) -> list[Payload]:
    targets, loop = state.ops(op.target), op.dimension
    requests = _chunks_by_target(op, len(targets), state)
    known = _known_extents(op, state, targets, "only applies to structured ops")
    work = [*zip(targets, known, requests, strict=True)]
    uncut = []
    for target, extents, chunks in work:
        _check_available(op, chunks, target)
        nest = _nest(target, extents)
        exprs = [*map(nest.sizes.of, chunks)]
        _refuse_if(split_obstacle(nest, loop, exprs), op, target)
        if not op.multiway and nest.sizes.is_at_most(nest.extents[loop], exprs[0]):
            uncut.append(target)
    if 0 < len(uncut) < len(targets):
        raise silenceable(
            op,
            "splitting does not produce the second part for a subset of targets",
            (op, "expected splitting to produce the second part of all or none of the targets"),
            (uncut[0], "first target with no second part"),
        )
    rows = [_split(_nest(target, extents), loop, chunks, state) for target, extents, chunks in work]
    for target, row in zip(targets, rows, strict=True):
        message = f"{target.name}, dimension {loop}: {len(row)} pieces"
        state.context.explain(target.location, message, dimension=loop, pieces=len(row))
    firsts = rows[0] if op.multiway else [row[0] for row in rows]
    seconds = [] if op.multiway else [piece for row in rows for piece in row[1:]]
    return [firsts, seconds] if len(op.pieces) == 2 else [firsts + seconds]


def _chunks_by_target(op: ops.SplitOp, count: int, state: State) -> list[list[Mixed]]:
    if op.multiway and count != 1:
        message = f"requires exactly one target when multiway split is enabled (got {count})"
        raise silenceable(op, message)
    if op.dynamic_chunk_sizes is None:
        return [[op.static_chunk_sizes]] * count
    refusal = "expected dynamic split point handle to point to a single-result index-typed op"
    sizes = _sizes_in(op.dynamic_chunk_sizes, op, state, refusal, "dynamic split point")
    if op.multiway:
        return [sizes]
    if len(sizes) != count:
        raise DimoptError(
            op.location,
            "expected the dynamic split point handle to point to as many operations "
            f"({len(sizes)}) as the target handle ({count})",
        )
    return [[size] for size in sizes]


def _split(nest: Nest, loop: int, chunks: Sequence[Mixed], state: State) -> list[Operation]:
    exprs = [*map(nest.sizes.of, chunks)]
    # Upstream cuts each static chunk from what the last cut left, and scripts expect that IR.
    is_static = all(isinstance(size, Const) for size in (nest.extents[loop], *exprs))
    pieces = [nest.op]
    for cuts in [[size] for size in exprs] if is_static and exprs else [exprs]:
        pieces[-1:] = parts = split(nest, loop, cuts)
        state.facts.changed(nest.parts)
        if len(parts) < 2:
            break
        nest = _nest(parts[-1], nest.parts[parts[-1]])
    return pieces


@step(ops.TileUsingForOp)
def tile_using_for(op: ops.TileUsingForOp, state: State) -> list[Payload]:
    targets = state.ops(op.target)
    if any(op.scalable_sizes):
        raise silenceable(op, "scalable tile sizes are not supported")
    columns = {handle: _tile_sizes(op, handle, len(targets), state) for handle in op.dynamic_sizes}
    written = join_mixed(op.static_sizes, op.dynamic_sizes)
    requests = [
        [size if isinstance(size, int) else columns[size][number] for size in written]
        for number in range(len(targets))
    ]
    known = _known_extents(
        op, state, targets, "only ops implementing TilingInterface are supported"
    )
    work = [*zip(targets, known, requests, strict=True)]
    for target, extents, sizes in work:
        _check_available(op, sizes, target)
        nest = _nest(target, extents)
        _refuse_if(tile_obstacle(nest, _steps(op, nest, sizes)), op, target)
    tiled: list[Operation] = []
    loops: list[list[Operation]] = [[] for _ in op.loops]
    for target, extents, sizes in work:
        nest = _nest(target, extents)
        result = tile(nest, _steps(op, nest, sizes))
        state.facts.changed(nest.parts)
        tiled.append(result.op)
        for handle, for_op in zip(loops, result.loops, strict=False):
            handle.append(for_op)
        message = f"{target.name}: tiled in {len(result.loops)} loops"
        state.context.explain(target.location, message, loops=len(result.loops))
    return [tiled, *loops]


def _tile_sizes(op: Operation, handle: Value, count: int, state: State) -> list[Mixed]:
    refusal = "expected sizes to be produced by ops with a single index-type result"
    sizes = _sizes_in(handle, op, state, refusal, "size producer op")
    if len(sizes) != count:
        noun, kind = "dynamic size-producing operations", "handle"
        if is_param(handle.type):
            noun, kind = "parameter values", "parameter"
        message = f"expected as many {noun} ({len(sizes)}) as target ops ({count})"
        raise silenceable(op, message, (handle, f"for this {kind}"))
    return sizes


def _steps(op: ops.TileUsingForOp, nest: Nest, sizes: Sequence[Mixed]) -> dict[int, AffineExpr]:
    """The step of each loop that is tiled, outermost first."""
    count = len(nest.extents)
    if len(sizes) > count:
        message = f"too many tiles provided, expected at most {count} found {len(sizes)}"
        _refuse_if(message, op, nest.op)
    order = [*op.interchange, *range(len(op.interchange), count)]
    if sorted(order) != [*range(count)]:
        raise op.error(f"expects interchange to be a permutation, found {[*op.interchange]}")
    steps = {loop: nest.sizes.of(sizes[loop]) for loop in order if loop < len(sizes)}
    return {loop: size for loop, size in steps.items() if size is not ZERO}


@step(ops.GeneralizeOp)
def generalize_ops(op: ops.GeneralizeOp, state: State) -> list[Payload]:
    targets = state.ops(op.target)
    for target in targets:
        if not isinstance(target, LinalgOp):
            message = "transform applied to the wrong op kind"
            raise silenceable(op, message, (target, "when applied to this op"))
    known = _known_extents(op, state, targets, "failed to apply")
    generics = [*map(generalized, targets)]
    state.facts.changed(dict(zip(generics, known, strict=True)))
    return [generics]
