"""Chooses the shrinking tile sizes that cover a loop. Nothing here changes the IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.dialects.tensor.size_builder import ZERO, SizeBuilder
from dimopt.ir import INDEX, AffineExpr, Operation, Value
from dimopt.ir.affine import Const
from dimopt.ir.affine_simplify import flatten, is_linear

MAX_COPIES = 4096
"""The most tiles or pieces that one op of the input may be turned into."""


class Chunk(NamedTuple):
    """Consecutive iterations of a loop, which make a whole number of tiles of size `tile`."""

    tile: int
    start: AffineExpr
    end: AffineExpr
    size: AffineExpr


def continuous_plan(sizes: SizeBuilder, extent: AffineExpr, target: int) -> list[Chunk]:
    """Tiles of `target`, then of each power of two below it, except those that can never run."""
    powers = [1 << bit for bit in reversed(range((target - 1).bit_length()))]
    chunks, rest = [], extent
    for tile in (target, *powers):
        size = sizes.folded(rest // tile * tile)
        if size is not ZERO:
            start = extent - rest
            rest = sizes.folded(rest - size if isinstance(size, Const) else rest % tile)
            chunks.append(Chunk(tile, start, extent - rest, size))
    return chunks


def plan_over_symbol(extents: Progression, target: int) -> list[Chunk]:
    """The plan for a loop whose extent is one of `extents`. Its sizes are in terms of `s0`."""
    sizes = SizeBuilder(Operation())
    extent = sizes.variable(Value(INDEX, None, 0), extents)
    return continuous_plan(sizes, sizes.folded(extent), target)


def rest_after(sizes: SizeBuilder, rest: AffineExpr, size: AffineExpr) -> AffineExpr | None:
    """What is left of `rest` iterations after a chunk, if the chunk is sure to fit as planned."""
    if isinstance(size, Const):
        return sizes.folded(rest - size) if sizes.is_at_most(size, rest) else None
    tile = flatten(size).divisor
    if tile and is_linear(size) and (flatten(size) - flatten(rest // tile * tile)).number == 0:
        return sizes.folded(rest % tile)
    return None


def describe_plan(
    op: Operation, loop: int, chunks: Sequence[Chunk]
) -> tuple[str, dict[str, object]]:
    """The message and the details of a remark for `--explain`."""
    tiles = [chunk.tile for chunk in chunks]
    static = [size.value for *_, size in chunks if isinstance(size, Const)]
    extent = sum(static) if len(static) == len(chunks) else None
    sizes = "that are sized at run time" if extent is None else ", ".join(map(str, static))
    message = f"{op.name}, dimension {loop}: tiles {', '.join(map(str, tiles))} over chunks {sizes}"
    return message, {"dimension": loop, "tiles": tiles, "extent": extent}


def reason_against_copies(count: int) -> str | None:
    if count > MAX_COPIES:
        return f"that would make {count:,} copies of the op, and the limit is {MAX_COPIES:,}"
    return None
