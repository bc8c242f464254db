"""Puts a structured op in `scf.for` loops that run it a tile at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.dialects.scf.build import for_loop
from dimopt.dialects.scf.ops import ForOp, YieldOp
from dimopt.ir import AffineExpr, Operation, Value
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.nest import Nest, Part
from dimopt.transforms.tiling.plan import Chunk, continuous_plan
from dimopt.transforms.tiling.sizes import ANY_EXTENT, ONE, ZERO, Known, collected
from dimopt.transforms.tiling.split import spans_of
from dimopt.transforms.tiling.windows import Span

_POSITIVE = Progression(1, ANY_EXTENT.high, 1)


class Tiled(NamedTuple):
    op: Operation
    loops: Sequence[Operation]
    """Outermost first."""


class _Range(NamedTuple):
    span: Span
    step: AffineExpr
    is_even: bool
    """Whether the step divides the span, so that every tile is full."""


def tile_obstacle(nest: Nest, steps: Mapping[int, AffineExpr]) -> str | None:
    if obstacle := nest.obstacle(steps):
        return obstacle
    for step in steps.values():
        if isinstance(step, Const) and step.value < 0:
            return f"a tile size must not be negative, but one is {step}"
    uneven = [
        loop
        for loop, step in steps.items()
        if not (isinstance(step, Const) and nest.sizes.divides(step, nest.extents[loop]))
    ]
    return nest.obstacle(steps, uneven)


def tile(nest: Nest, steps: Mapping[int, AffineExpr]) -> Tiled:
    """A loop for each entry of `steps`, in their order. A last tile may be short."""
    if not steps:
        return Tiled(nest.op, ())
    sizes, builder = nest.sizes, Builder.before(nest.op)
    ranges = {}
    for loop, step in steps.items():
        # A step that turns out to be 0 or less would never reach the end.
        step, extent = sizes.maximum(builder, step, ONE), nest.extents[loop]
        ranges[loop] = _Range(Span(ZERO, extent), step, sizes.divides(step, extent))
    part, loops = _run_in_loops(nest, ranges, nest.structure.outputs)
    nest.finish(part.outputs)
    return Tiled(part.op, loops)


def _tile_chunks(nest: Nest, loop: int, chunks: Sequence[Chunk]) -> None:
    """A loop for each chunk of a plan, or just the tile where there is exactly one."""
    outputs: Sequence[Value] = nest.structure.outputs
    spans = spans_of(nest, loop, [chunk.size for chunk in chunks])
    # A plan covers its loop, so a remainder is empty even where that could not be shown.
    for chunk, span in zip(chunks, spans, strict=False):
        if span.size is Const(chunk.tile):
            part = nest.run_part(Builder.before(nest.op), {loop: span}, outputs)
        else:
            part, _ = _run_in_loops(nest, {loop: _Range(span, Const(chunk.tile), True)}, outputs)
        outputs = part.outputs
    nest.finish(outputs)


def continuous_obstacle(nest: Nest, loops: Sequence[int]) -> str | None:
    stages = (nest.obstacle(loops[: count + 1]) for count in range(len(loops)))
    return next(filter(None, stages), None)


def tile_continuously(op: Operation, known: Known, targets: Mapping[int, int]) -> list[Operation]:
    """Tiles each loop of `targets` in turn, inside the tiles of those before."""
    pieces = {op: known}
    for loop, target in targets.items():
        coarser, pieces = pieces, {}
        for piece, extents in coarser.items():
            nest = Nest(piece, extents)
            _tile_chunks(nest, loop, continuous_plan(nest.sizes, nest.extents[loop], target))
            pieces |= nest.parts
    return [*pieces]


def _run_in_loops(
    nest: Nest, ranges: Mapping[int, _Range], outputs: Sequence[Value]
) -> tuple[Part, list[ForOp]]:
    sizes, builder = nest.sizes, Builder.before(nest.op)
    ends = [collected(span.offset + span.size) for span, _, _ in ranges.values()]
    lowers = [sizes.value(builder, each.span.offset) for each in ranges.values()]
    uppers = [sizes.value(builder, end) for end in ends]
    steps = [sizes.value(builder, each.step) for each in ranges.values()]
    carried = outputs[: len(nest.op.results)]  # Memrefs are written in place.
    loops = []
    for bounds in zip(lowers, uppers, steps, strict=True):
        loops.append(for_loop(builder, *bounds, carried))
        body = loops[-1].body.entry
        builder, carried = builder.at(body), body.arguments[1:]
    spans = {}
    for (loop, (_, size, is_even)), end, for_op in zip(ranges.items(), ends, loops, strict=True):
        counter = sizes.assume(sizes.variable(for_op.induction_var, is_dim=True), ANY_EXTENT)
        if not is_even:
            size = sizes.assume(sizes.minimum(builder, end - counter, size), _POSITIVE)
        spans[loop] = Span(counter, size)
    part = nest.run_part(builder, spans, carried or outputs)
    carried = part.outputs[: len(carried)]
    for for_op in reversed(loops):
        builder.at(for_op.body.entry).insert(YieldOp(carried))
        carried = for_op.results
    return Part(part.op, carried or outputs), loops
