"""Cuts a structured op into pieces that run one after another."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import AffineExpr, Operation
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.sizes import ANY_EXTENT, ZERO
from dimopt.transforms.tiling.windows import Span


def spans_of(nest: Nest, loop: int, chunks: Sequence[AffineExpr]) -> list[Span]:
    """The chunks end to end, each clamped to what is left, and then whatever remains."""
    sizes, builder = nest.sizes, Builder.before(nest.op)
    extent = rest = nest.extents[loop]
    spans = []

    def span(size: AffineExpr) -> Span:
        return Span(sizes.assume(sizes.difference(extent, rest), ANY_EXTENT), size)

    for chunk in chunks:
        size = sizes.minimum(builder, sizes.maximum(builder, sizes.settled(chunk), ZERO), rest)
        spans.append(span(size))
        rest = sizes.assume(sizes.difference(rest, size), ANY_EXTENT)
        if rest is ZERO:
            return spans
    return spans if rest is ZERO else [*spans, span(rest)]


def split_obstacle(nest: Nest, loop: int, chunks: Sequence[AffineExpr]) -> str | None:
    if obstacle := nest.obstacle([loop]):
        return obstacle
    for chunk in chunks:
        if isinstance(chunk, Const) and chunk.value < 0:
            return f"a chunk size must not be negative, but one is {chunk}"
    is_static = all(isinstance(size, Const) for size in (nest.extents[loop], *chunks))
    return None if is_static else nest.obstacle([loop], uneven=[loop])


def split(nest: Nest, loop: int, chunks: Sequence[AffineExpr]) -> list[Operation]:
    """Replaces the op by a piece for each span. One that needs no cut is its own piece."""
    spans = spans_of(nest, loop, chunks)
    if spans == [Span(ZERO, nest.extents[loop])]:
        return [nest.op]
    builder, outputs = Builder.before(nest.op), nest.structure.outputs
    pieces = []
    for span in spans:
        part = nest.run_part(builder, {loop: span}, outputs)
        pieces.append(part.op)
        outputs = tuple(part.outputs)
    nest.finish(outputs)
    return pieces
