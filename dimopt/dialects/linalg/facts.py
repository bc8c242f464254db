"""The operands of one loop share a size, and a result has the sizes of its output."""

from __future__ import annotations

from dimopt.analysis.facts import Known, never_misused, size_of
from dimopt.analysis.facts.sizes import (
    is_position,
    is_product,
    is_tile_count,
    share_loops,
    sized_results,
)
from dimopt.analysis.lattice import ANY_SIZE
from dimopt.dialects.linalg.base import DestinationOp
from dimopt.dialects.linalg.generic import IndexOp
from dimopt.dialects.linalg.relayout import PackOp, RelayoutOp
from dimopt.ir import FACTS, Operation
from dimopt.ir.structure import structure_of


@FACTS.model(DestinationOp)
def loop_nest(op: DestinationOp, known: Known) -> None:
    share_loops(known, op)
    sized_results(op, known)


def counts_loop(op: Operation, loop: int, known: Known) -> None:
    """The op's result is the counter of a loop of the op around it."""
    known.bound(op.results[0], ANY_SIZE)
    structure = structure_of(op.block.owner)
    for operand, axis in structure.axes_of(loop)[:1] if structure else ():
        is_position(known, op.results[0], size_of(operand, axis))


@FACTS.model(IndexOp)
@never_misused
def index(op: IndexOp, known: Known) -> None:
    counts_loop(op, op.dim, known)


@FACTS.model(RelayoutOp)
def relayout(op: RelayoutOp, known: Known) -> None:
    sized_results(op, known)
    tiles = dict(zip(op.inner_dims_pos, op.tiles, strict=True))
    for position, tile in enumerate(op.tiles, op.plain.type.rank):
        known.equal(size_of(op.packed, position), tile)
    for position, axis in enumerate(op.outer_order):
        plain, outer = size_of(op.plain, axis), size_of(op.packed, position)
        if axis not in tiles:
            known.equal(plain, outer)
        elif isinstance(op, PackOp) and op.padding_value is None:
            is_product(known, plain, (outer, tiles[axis]))
        elif not op.allows_spare_tiles:
            is_tile_count(known, outer, plain, tiles[axis])
