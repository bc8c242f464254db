"""The steps that tile and fuse. Each checks all its targets before it changes any."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.size_builder import POSITIVE, ZERO
from dimopt.dialects.transform import tiling as ops
from dimopt.ir import INDEX, AffineExpr, DimoptError, Operation, OpFoldResult, join_mixed
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder
from dimopt.transform_interpreter.interfaces import STEP, Payload, silenceable
from dimopt.transform_interpreter.state import TransformState
from dimopt.transform_interpreter.targets import (
    Target,
    check_available,
    refuse_if,
    single_numbers,
    single_sizes,
    sizes_by_target,
    tile_sizes_in,
    tileable_targets,
)
from dimopt.transforms.tiling.containing import ProducerFusion
from dimopt.transforms.tiling.fusion import Fusion
from dimopt.transforms.tiling.loops import ForallLoop, ForLoops, LoopKind
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.tile import Tiled, reason_against_tiling, tile

NOT_TILEABLE = "only ops implementing TilingInterface are supported"


def steps_of(
    op: Operation, nest: Nest, sizes: Sequence[OpFoldResult], interchange: Sequence[int] = ()
) -> dict[int, AffineExpr]:
    """The size for each loop that is tiled, outermost first."""
    count = len(nest.extents)
    if any(size != 0 for size in sizes[count:]):
        message = f"too many tiles provided, expected at most {count} found {len(sizes)}"
        refuse_if(message, op, nest.op)
    order = [*interchange, *range(len(interchange), count)]
    if sorted(order) != [*range(count)]:
        raise op.error(f"expects interchange to be a permutation, found {[*interchange]}")
    steps = {loop: nest.sizes.of(sizes[loop]) for loop in order if loop < len(sizes)}
    return {loop: size for loop, size in steps.items() if size is not ZERO}


def check_tiling(
    op: Operation,
    target: Target,
    sizes: Sequence[OpFoldResult],
    order: Sequence[int],
    kind: LoopKind,
) -> None:
    check_available(op, sizes, target.op)
    nest = target.nest()
    refuse_if(reason_against_tiling(nest, steps_of(op, nest, sizes, order), kind), op, nest.op)


def _record(state: TransformState, nest: Nest, tiled: Tiled) -> Tiled:
    state.extents.changed(nest.tiles)
    message = f"{nest.op.name}: tiled in {len(tiled.loops)} loops"
    state.host.explain(nest.op.location, message, loops=len(tiled.loops))
    return tiled


def _payloads(results: Sequence[Tiled], loop_count: int) -> list[Payload]:
    """The tiles, and then the loops of each depth."""
    loops = [[op for each in results for op in each.loops[n : n + 1]] for n in range(loop_count)]
    return [[each.op for each in results], *loops]


@STEP.model(ops.TileUsingForOp)
def tile_using_for(op: ops.TileUsingForOp, state: TransformState) -> list[Payload]:
    written = join_mixed(op.static_sizes, op.dynamic_sizes)
    requests = sizes_by_target(op, state, written, len(state.ops(op.target)))
    work = [*zip(tileable_targets(op, state, NOT_TILEABLE), requests, strict=True)]
    for target, sizes in work:
        check_tiling(op, target, sizes, op.interchange, ForLoops())
    results = []
    for target, sizes in work:
        nest = target.nest()
        steps = steps_of(op, nest, sizes, op.interchange)
        for loop in (loop for loop in steps if op.scalable_sizes[loop]):
            refuse_if(nest.reason_against(steps, uneven=[loop]), op, nest.op)
            steps[loop] = _scaled(nest, steps[loop])
        results.append(_record(state, nest, tile(nest, steps, ForLoops())))
    return _payloads(results, len(op.loops))


def _scaled(nest: Nest, size: AffineExpr) -> AffineExpr:
    """`size * vector.vscale`."""
    builder = Builder.before(nest.op)
    base = nest.sizes.value(builder, size)
    scale = builder.insert(op_class("vector.vscale")([], [INDEX]))
    product = builder.insert(op_class("arith.muli")([base, *scale.results], [INDEX])).results[0]
    step = nest.sizes.of(product)
    return nest.sizes.assume(step, POSITIVE) if nest.sizes.range(size).low > 0 else step


@STEP.model(ops.TileUsingForallOp)
def tile_using_forall(op: ops.TileUsingForallOp, state: TransformState) -> list[Payload]:
    if packed := op.packed_num_threads or op.packed_tile_sizes:
        sizes = tile_sizes_in(packed, op, state)
    else:
        static = op.static_num_threads or op.static_tile_sizes
        sizes = single_sizes(op, state, join_mixed(static, op.operands[1:]))
    kind = ForallLoop(op.counts_threads, op.mapping)
    targets = tileable_targets(op, state, NOT_TILEABLE)
    for target in targets:
        check_tiling(op, target, sizes, (), kind)
    results = []
    for nest in map(Target.nest, targets):
        results.append(_record(state, nest, tile(nest, steps_of(op, nest, sizes), kind)))
    return _payloads(results, 1)


@STEP.model(ops.FuseOp)
def fuse(op: ops.FuseOp, state: TransformState) -> list[Payload]:
    sizes, order = single_sizes(op, state, op.sizes), single_numbers(op, state, op.interchange)
    kind = ForallLoop() if op.use_forall else ForLoops()
    targets = tileable_targets(op, state, NOT_TILEABLE)
    for target in targets:
        check_tiling(op, target, sizes, order, kind)
    results = []
    for target in targets:
        if state.is_gone(target.op):  # It was a producer of an earlier target.
            continue
        fusion = Fusion(target.op, slices_whole=True, moves_views=op.apply_cleanup)
        nest = target.nest(fusion)
        steps = steps_of(op, nest, sizes, order)
        inits = fusion.initial_values(nest, steps) if steps else None
        results.append(_record(state, nest, tile(nest, steps, kind, inits)))
        _explain_fused(state, [*fusion.fused], nest.op)
        fusion.erase_dead_producers(state)
    return _payloads(results, len(op.loops))


def _explain_fused(state: TransformState, producers: Sequence[Operation], user: Operation) -> None:
    for producer in producers:
        message = f"{producer.name} is computed inside the loops of {user.name}"
        state.host.explain(producer.location, message, consumer=user.name)


@STEP.model(ops.FuseIntoContainingOp)
def fuse_into_containing_op(op: ops.FuseIntoContainingOp, state: TransformState) -> list[Payload]:
    containers = state.ops(op.containing_op)
    if len(containers) != 1:
        message = f"requires exactly one containing_op handle (got {len(containers)})"
        raise DimoptError(op.location, message)
    fusion = ProducerFusion(containers[0], state)
    remaining = [*dict.fromkeys(state.ops(op.producer_op))]
    while remaining:
        # A producer waits for any other that reads it, whose tiles will want slices of it.
        used = [*filter(fusion.is_user_of, remaining)]
        if not used:
            message = "could not find next producer to fuse into container"
            raise silenceable(op, message, (fusion.container, "containing op"))
        ready = (each for each in used if not _feeds_any(each, remaining))
        remaining.remove(producer := next(ready, used[0]))
        refuse_if(fusion.reason_against(producer), op, producer, f"could not fuse {producer.name}")
        _explain_fused(state, [producer], fusion.container)
        fusion.fuse(producer)
        state.extents.changed({})
    return [fusion.fused, [fusion.container]]


def _feeds_any(producer: Operation, others: Sequence[Operation]) -> bool:
    return any(value.op is producer for other in others for value in other.operands)
