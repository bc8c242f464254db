"""Covers the loops of an op with shrinking tiles, all of which have static sizes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import IteratorType, Operation, Value
from dimopt.ir.affine import Const
from dimopt.ir.structure import structure_of
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.fusion import MAX_FUSED, Fusion
from dimopt.transforms.tiling.loops import Range, for_nest
from dimopt.transforms.tiling.nest import ExtentRanges, Nest
from dimopt.transforms.tiling.plan import Chunk, continuous_plan
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import nest_of

Targets = Mapping[int, int]
"""The largest tile of each loop that is tiled, outermost first."""


def plans_for(nest: Nest, targets: Targets) -> dict[int, list[Chunk]]:
    return {
        loop: continuous_plan(nest.sizes, nest.extents[loop], target)
        for loop, target in targets.items()
    }


def reason_against_continuous(nest: Nest, loops: Sequence[int]) -> str | None:
    stages = (nest.reason_against(loops[: count + 1]) for count in range(len(loops)))
    return next(filter(None, stages), None)


class ContinuousTiling:
    """Tiles ops by `targets`.

    Unless it is `in_place`, a tile that reduces gets an output tensor of its own, in which the
    op that initializes the output is run. With `fuses`, so are the producers of the inputs.
    """

    def __init__(self, targets: Targets, fuses: bool = False, in_place: bool = False) -> None:
        self.targets = targets
        self.fuses = fuses
        self.in_place = in_place
        self.fused: list[tuple[Operation, Operation]] = []
        """Each producer that was moved into the tiles of an op, with that op."""

    def apply(self, op: Operation, ranges: ExtentRanges) -> list[Operation]:
        """Replaces the op, and returns its tiles."""
        is_independent = nest_of(op, Slicer(op), ranges).is_independent
        tiles = {op: ranges}
        # A reduction is tiled inside each tile of the loops around it, on that tile's output.
        for is_parallel, loops in groupby(self.targets, is_independent):
            targets = {loop: self.targets[loop] for loop in loops}
            coarser, tiles = tiles, {}
            for each, known in coarser.items():
                tiles |= self._cover(each, known, targets, is_parallel, each is op)
        return [*tiles]

    def _cover(
        self,
        op: Operation,
        ranges: ExtentRanges,
        targets: Targets,
        is_parallel: bool,
        is_outermost: bool,
    ) -> dict[Operation, ExtentRanges]:
        is_private = is_parallel and bool(op.results) and not self.in_place
        producers: set[Operation] = set()
        if is_private and is_outermost:
            producers.update(_initializers(op))
        if is_parallel and is_outermost and self.fuses:
            for producer in _private_producers(op, targets):
                producers.update([producer, *_initializers(producer)])
        fusion = Fusion(op, producers.__contains__, private_outputs=is_private)
        nest, builder = nest_of(op, fusion, ranges), Builder.before(op)
        plans = plans_for(nest, targets)
        for chunk in (chunk for chunks in plans.values() for chunk in chunks):
            if chunk.size is not Const(chunk.tile):  # Its bounds are computed once, up here.
                nest.sizes.mixed(builder, chunk.start)
                nest.sizes.mixed(builder, chunk.end)
        inits = fusion.initial_values(nest, targets)
        nest.replace(_run_chunks(nest, builder, [*plans.items()], {}, inits))
        fusion.erase_dead_producers()
        self.fused += [(producer, op) for producer in fusion.fused if producer in producers]
        return nest.tiles


def _run_chunks(
    nest: Nest,
    builder: Builder,
    plans: Sequence[tuple[int, Sequence[Chunk]]],
    outer: dict[int, Span],
    carried: Sequence[Value],
) -> Sequence[Value]:
    """A loop for each chunk of the first plan, or no loop for a chunk of just one tile."""
    if not plans:
        return nest.run_part(builder, outer, carried)

    def body(inside: Builder, spans: dict[int, Span], values: Sequence[Value]) -> Sequence[Value]:
        return _run_chunks(nest, inside, plans[1:], outer | spans, values)

    loop, chunks = plans[0]
    for tile, start, end, size in chunks:
        if size is (step := Const(tile)):
            carried = body(builder, {loop: Span(start, size)}, carried)
        else:
            ranges = {loop: Range(Span(start, end - start), step, is_even=True)}
            carried = for_nest(nest.sizes, builder, ranges, carried, body).results
    return carried


def _initializers(op: Operation) -> Iterator[Operation]:
    """The ops with no reduction, such as a fill, that give a reduction its initial values."""
    structure = structure_of(op)
    if structure and not _is_parallel(op):
        yield from (init.op for init in structure.outputs if init.op and _is_parallel(init.op))


def _is_parallel(op: Operation) -> bool:
    structure = structure_of(op)
    return structure is not None and set(structure.loops) <= {IteratorType.PARALLEL}


def _private_producers(root: Operation, loops: Collection[int]) -> list[Operation]:
    """The producers that only `root` needs, and of which no two of its tiles need the same part."""
    found: list[Operation] = []
    pending = [(root, set(loops))]
    while pending and len(found) < MAX_FUSED:
        consumer, cut = pending.pop()
        structure = structure_of(consumer)
        for value, map_ in zip(consumer.operands, structure.maps, strict=True) if structure else ():
            producer = structure_of(value.op) if value.op else None
            is_private = producer and len(producer.op.results) == 1 and value.has_one_use
            if producer and is_private and cut <= set(map_.bare_dims):
                pairs = zip(map_.bare_dims, producer.result_maps[0].bare_dims, strict=True)
                found.append(producer.op)
                pending.append((producer.op, {b for a, b in pairs if a in cut and b is not None}))
    return found
