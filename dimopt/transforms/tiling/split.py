"""Cuts an op into pieces that run one after another."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.size_builder import ANY_SIZE, ZERO
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import AffineExpr, Operation
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.plan import reason_against_copies, rest_after


def reason_against_split(nest: Nest, loop: int, chunks: Sequence[AffineExpr]) -> str | None:
    if reason := nest.reason_against([loop]) or reason_against_copies(len(chunks)):
        return reason
    for chunk in chunks:
        if isinstance(chunk, Const) and chunk.value < 0:
            return f"a chunk size must not be negative, but one is {chunk}"
    is_static = all(isinstance(size, Const) for size in (nest.extents[loop], *chunks))
    return None if is_static else nest.reason_against([loop], uneven=[loop])


def split(nest: Nest, loop: int, chunks: Sequence[AffineExpr]) -> list[Operation]:
    """Replaces the op by a piece for each chunk, and one for what is left. Returns the pieces."""
    builder = Builder.before(nest.op)
    spans = _spans_of(nest, builder, loop, chunks)
    if len(spans) == 1:
        return [nest.op]
    carried = nest.destinations(builder)
    for span in spans:
        carried = nest.run_part(builder, {loop: span}, carried)
    nest.replace(carried)
    return [*nest.tiles]


def _spans_of(nest: Nest, builder: Builder, loop: int, chunks: Sequence[AffineExpr]) -> list[Span]:
    """The chunks end to end, each clamped to what is left, and then whatever remains."""
    sizes, extent = nest.sizes, nest.extents[loop]
    spans, rest = [], extent
    for size in map(sizes.folded, chunks):
        left = rest_after(sizes, rest, size)
        if left is None:
            size = sizes.clamp(builder, size, rest)
            # Without a name of its own, each rest would spell out all the chunks before it.
            left = sizes.named(builder, rest - size, ANY_SIZE)
        spans.append(Span(extent - rest, size))
        if (rest := left) is ZERO:
            break
    return spans if rest is ZERO else [*spans, Span(extent - rest, rest)]
