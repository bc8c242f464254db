"""Chooses tile sizes for a loop. Nothing here changes the IR."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.analysis.progression import Progression, exactly
from dimopt.ir import AffineExpr, FunctionLike, Operation
from dimopt.ir.affine import Const
from dimopt.ir.structure import Structure, structure_of
from dimopt.transforms.tiling.sizes import ANY_EXTENT, ZERO, Known, Sizes


class Chunk(NamedTuple):
    """A stretch of a loop, whose `size` is a whole number of tiles."""

    tile: int
    size: AffineExpr


def continuous_plan(sizes: Sizes, extent: AffineExpr, target: int) -> list[Chunk]:
    """Tiles of `target`, then of each power of two below it, but for those that can never run."""
    powers = [1 << bit for bit in reversed(range((target - 1).bit_length()))]
    chunks, rest = [], extent
    for tile in (target, *powers):
        size = sizes.settled(rest // tile * tile)
        if size is not ZERO:
            chunks.append(Chunk(tile, size))
            rest = sizes.difference(rest, size)
    return chunks


def describe_plan(chunks: Sequence[Chunk]) -> str:
    tiles = ", ".join(str(chunk.tile) for chunk in chunks)
    if all(isinstance(chunk.size, Const) for chunk in chunks):
        return f"tiles {tiles} over chunks {', '.join(str(chunk.size) for chunk in chunks)}"
    return f"tiles {tiles} over chunks that are sized at run time"


class ExtentFacts:
    """What is known of the extents of each structured op's loops.

    A function is analysed once, for all its ops. The pieces of an op take over what was known of
    it, so a script that tiles one op after another does not analyse the function each time.
    """

    def __init__(self) -> None:
        self._facts: Facts | None = None
        self._known: dict[Operation, Known] = {}

    def of(self, structure: Structure) -> Known:
        op = structure.op
        if op not in self._known and _is_dynamic(structure):
            root = [op, *op.ancestors()][-1]
            self._facts = self._facts or Facts(root)
            for each in (op.enclosing(FunctionLike) or root).walk():
                if each not in self._known and (other := structure_of(each)):
                    self._known[each] = self._analysed(other)
        return self._known.get(op) or self._analysed(structure)

    def changed(self, pieces: Mapping[Operation, Known]) -> None:
        """Says that the IR has changed, and what is known of the new ops."""
        self._facts = None
        self._known.update(pieces)

    def _analysed(self, structure: Structure) -> Known:
        return [self._extent(structure, loop) for loop in range(len(structure.loops))]

    def _extent(self, structure: Structure, loop: int) -> Progression:
        if (extent := structure.static_extent(loop)) is not None:
            return exactly(extent)
        assert self._facts
        known = ANY_EXTENT
        for operand, axis in structure.axes_of(loop):
            known = known.meet(self._facts.at(structure.op, operand, axis).signed) or known
        return known


def _is_dynamic(structure: Structure) -> bool:
    return any(structure.static_extent(loop) is None for loop in range(len(structure.loops)))
