"""The region-branch interface: how values flow into, through and out of an op's regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dimopt.ir.blocks import Region
from dimopt.ir.operation import Operation
from dimopt.ir.traits import PURE
from dimopt.ir.values import Value


class CarriedValue(NamedTuple):
    """One value that control flow carries. All of its sources and targets have one type."""

    sources: Sequence[tuple[Operation, int]]
    """The operands that feed it, each as an op and an operand number."""
    targets: Sequence[Value]
    """The block arguments and results in which it appears."""


class RegionBranch(Operation):
    """An op that runs its regions and passes values along unchanged, as loops and branches do."""

    def carried_values(self) -> Sequence[CarriedValue]:
        """The values that it passes along. Those that it combines, as a reduction does, are not."""
        return ()

    def regions_entered(self, number_of: Callable[[Value], int | None]) -> Sequence[Region]:
        """The regions that may run, given the operands that `number_of` knows."""
        return self.regions

    def results_yielded_by(self, regions: Iterable[Region]) -> Sequence[CarriedValue]:
        """The results, if every way out of `regions` is a plain yield of them; else nothing."""
        ends = [block.terminator for region in regions for block in region.blocks]
        ends = [end for end in ends if not end.successors]
        count = len(self.results)
        if ends and all(PURE in end.traits and len(end.operands) == count for end in ends):
            return [CarriedValue([(end, r.index) for end in ends], [r]) for r in self.results]
        return []
