"""The kinds of loop that can run the tiles of an op."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from math import gcd
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.dialects.scf.build import for_loop, forall_loop
from dimopt.dialects.scf.ops import YieldOp, may_map_to_a_device
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import ANY_SIZE, ONE, POSITIVE, ZERO, SizeBuilder
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import AffineExpr, ArrayAttr, Operation, Value
from dimopt.ir.affine import Const, Symbol
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.nest import Nest

Steps = Mapping[int, AffineExpr]
"""The tile size of each loop that is tiled, outermost first."""


class Loops(NamedTuple):
    ops: Sequence[Operation]
    """Outermost first."""
    results: Sequence[Value]


class Range(NamedTuple):
    span: Span
    step: AffineExpr
    is_even: bool
    """Whether the step divides the span, so that every tile is full."""


class LoopKind(ABC):
    def reason_against(self, nest: Nest, steps: Steps) -> str | None:
        return None

    def is_even(self, nest: Nest, loop: int, step: AffineExpr) -> bool:
        """Whether all the tiles of a loop have one static size."""
        return isinstance(step, Const) and nest.sizes.divides(step, nest.extents[loop])

    @abstractmethod
    def build(self, nest: Nest, builder: Builder, steps: Steps, inits: Sequence[Value]) -> Loops:
        """Builds loops that cover the nest with tiles, which are inserted into `inits`."""


class ForLoops(LoopKind):
    """An `scf.for` for each loop that is tiled."""

    def build(self, nest: Nest, builder: Builder, steps: Steps, inits: Sequence[Value]) -> Loops:
        ranges = {}
        for loop, step in steps.items():
            # A step that turns out to be 0 or less would never reach the end.
            step, extent = nest.sizes.maximum(builder, step, ONE), nest.extents[loop]
            ranges[loop] = Range(Span(ZERO, extent), step, nest.sizes.divides(step, extent))
        return for_nest(nest.sizes, builder, ranges, inits, nest.run_part)


def for_nest(
    sizes: SizeBuilder,
    builder: Builder,
    ranges: Mapping[int, Range],
    carried: Sequence[Value],
    body: Callable[[Builder, dict[int, Span], Sequence[Value]], Sequence[Value]],
) -> Loops:
    """Nested `scf.for` loops. `body` is given one tile's spans, and returns what to carry on."""
    lowers = [sizes.value(builder, each.span.offset) for each in ranges.values()]
    uppers = [sizes.value(builder, each.span.end) for each in ranges.values()]
    steps = [sizes.value(builder, each.step) for each in ranges.values()]
    loops = []
    for bounds in zip(lowers, uppers, steps, strict=True):
        loops.append(for_loop(builder, *bounds, carried))
        builder, carried = builder.at(loops[-1].body_block), loops[-1].iter_args
    spans = {}
    for (loop, (span, step, is_even)), for_op in zip(ranges.items(), loops, strict=True):
        stride = gcd(sizes.range(span.offset).divisor, sizes.range(step).divisor)
        counter = sizes.variable(for_op.induction_var, _multiples_of(stride))
        size = step if is_even else _short_tile(sizes, builder, span.end - counter, step)
        spans[loop] = Span(counter, size)
    carried = body(builder, spans, carried)
    for for_op in reversed(loops):
        builder.at(for_op.body_block).insert(YieldOp(carried))
        carried = for_op.results
    return Loops(loops, carried)


def _multiples_of(stride: int) -> Progression:
    return ANY_SIZE.congruent_to(stride or 1, 0) or ANY_SIZE


def _short_tile(
    sizes: SizeBuilder, builder: Builder, rest: AffineExpr, step: AffineExpr
) -> AffineExpr:
    """The size of a tile that starts inside its loop, and may be the last."""
    size = sizes.minimum(builder, rest, step)
    is_new = isinstance(size, Symbol) and size not in (rest, step)
    return sizes.assume(size, POSITIVE) if is_new else size


class ForallLoop(LoopKind):
    """One `scf.forall` whose threads each run a tile.

    With `counts_threads`, the steps give the number of threads in place of the size of a tile.
    """

    def __init__(self, counts_threads: bool = False, mapping: ArrayAttr | None = None) -> None:
        self.counts_threads = counts_threads
        self.mapping = mapping

    def _grid(self, nest: Nest, loop: int, given: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
        """The number of threads and the size of a tile."""
        other = nest.extents[loop].ceildiv(given)
        return (given, other) if self.counts_threads else (other, given)

    def is_even(self, nest: Nest, loop: int, step: AffineExpr) -> bool:
        is_static = isinstance(self._grid(nest, loop, step)[1], Const)
        return is_static and super().is_even(nest, loop, step)

    def reason_against(self, nest: Nest, steps: Steps) -> str | None:
        for loop, given in steps.items():
            if not nest.is_independent(loop) and self._grid(nest, loop, given)[0] is not ONE:
                return f"tiling is not thread safe at axis #{loop}: its tiles share an output"
        items = self.mapping.items if self.mapping else ()
        if not all(map(may_map_to_a_device, items)):
            return "the mapping must be a list of device mapping attributes"
        if items and len(items) != len(steps):
            return f"the mapping has {len(items)} entries for {len(steps)} loops"
        return None

    def build(self, nest: Nest, builder: Builder, steps: Steps, inits: Sequence[Value]) -> Loops:
        sizes = nest.sizes
        grid = {loop: self._grid(nest, loop, given) for loop, given in steps.items()}
        for loop in steps:
            sizes.mixed(builder, nest.extents[loop])
        counts = [sizes.mixed(builder, count) for count, _ in grid.values()]
        forall = forall_loop(builder, counts, inits, self.mapping)
        body = builder.at(forall.body.entry, forall.in_parallel)
        threads = [sizes.variable(each, ANY_SIZE) for each in forall.induction_vars]
        offsets = {loop: thread * grid[loop][1] for loop, thread in zip(grid, threads, strict=True)}

        def emit_offsets() -> None:
            for offset in offsets.values():
                sizes.mixed(body, offset)

        # Upstream's order, which scripts' tests match: offsets before sizes, but for `num_threads`.
        if not self.counts_threads:
            emit_offsets()
        spans = {loop: self._span(nest, body, loop, steps[loop], offsets[loop]) for loop in steps}
        emit_offsets()
        tile = nest.tile(body, spans, forall.region_out_args)
        for part, whole, place in zip(tile.values, forall.iter_args, tile.places, strict=True):
            bounds = nest.slicer.bounds(body, place)
            tensor.parallel_insert_slice(body, part, whole, *bounds)
        return Loops([forall], forall.results)

    def _span(
        self, nest: Nest, body: Builder, loop: int, given: AffineExpr, offset: AffineExpr
    ) -> Span:
        sizes, extent = nest.sizes, nest.extents[loop]
        count, size = self._grid(nest, loop, given)
        if self.is_even(nest, loop, given):
            return Span(offset, size)
        if self.counts_threads and not sizes.is_at_most((count - 1) * size + 1, extent):
            # The last threads may find nothing left to do.
            rest = sizes.minimum(body, extent - offset, size)
            return Span(offset, sizes.maximum(body, ZERO, rest))
        return Span(offset, _short_tile(sizes, body, extent - offset, size))
