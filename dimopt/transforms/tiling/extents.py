"""Asks the facts analysis about the extents of the ops that are to be tiled."""

from __future__ import annotations

from collections.abc import Mapping

from dimopt.analysis.facts import Facts
from dimopt.analysis.progression import Progression, exactly
from dimopt.dialects.tensor.size_builder import ANY_SIZE
from dimopt.ir import FunctionLike, Operation
from dimopt.ir.structure import Structure, structure_of
from dimopt.transforms.tiling.nest import ExtentRanges


class ExtentFacts:
    """What is known of the extents of each structured op's loops.

    A function is analysed once, for all its ops. The tiles of an op take over what was known of
    it, so a script that tiles one op after another does not analyse the function each time.
    """

    def __init__(self) -> None:
        self._facts: Facts | None = None
        self._known: dict[Operation, ExtentRanges] = {}

    def of(self, op: Operation) -> ExtentRanges:
        """Nothing, for an op that is not structured."""
        structure = structure_of(op)
        if structure is None:
            return ()
        if op not in self._known and _is_dynamic(structure):
            root = [op, *op.ancestors()][-1]
            self._facts = self._facts or Facts(root)
            for each in (op.enclosing(FunctionLike) or root).walk():
                if each not in self._known and (other := structure_of(each)):
                    self._known[each] = self._analysed(other)
        return self._known.get(op) or self._analysed(structure)

    def changed(self, tiles: Mapping[Operation, ExtentRanges]) -> None:
        """Says that the IR has changed, and what is known of the new ops."""
        self._facts = None
        self._known.update(tiles)

    def _analysed(self, structure: Structure) -> ExtentRanges:
        return [self._extent(structure, loop) for loop in range(len(structure.loops))]

    def _extent(self, structure: Structure, loop: int) -> Progression:
        if (extent := structure.static_extent(loop)) is not None:
            return exactly(extent)
        assert self._facts
        known = ANY_SIZE
        for operand, axis in structure.axes_of(loop):
            known = known.meet(self._facts.at(structure.op, operand, axis).signed) or known
        return known


def _is_dynamic(structure: Structure) -> bool:
    return any(structure.static_extent(loop) is None for loop in range(len(structure.loops)))
