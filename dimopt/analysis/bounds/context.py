"""The branches taken and the assertions passed on every way to an op."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from dimopt.analysis.bounds.rules import models_of, on_exit
from dimopt.analysis.bounds.statements import Entered, Passed, Statement
from dimopt.ir.blocks import Block, Region
from dimopt.ir.dominance import Dominance, successors_of
from dimopt.ir.operation import Operation
from dimopt.ir.traits import ISOLATED

MAX_GUARDS = 24
MAX_ASSERTIONS_PER_BLOCK = 6


class Context:
    def __init__(self) -> None:
        self.dominance = Dominance()
        self._assertions: dict[Block, list[Operation]] = {}
        self._branches: dict[Region, dict[Block, list[Operation]]] = {}

    def guards(self, op: Operation) -> list[Statement]:
        """The nearest ones."""
        return list(islice(self._walk_up(op), MAX_GUARDS))

    def way_in(self, block: Block) -> Operation | None:
        """The op that hands control to the block, if there is only one edge."""
        region = block.parent
        assert region
        if block is region.entry:
            return block.owner
        if region not in self._branches:
            self._branches[region] = {each: [] for each in region.blocks}
            for source in region.blocks:
                for target in successors_of(source):
                    self._branches[region][target].append(source.terminator)
        branches = self._branches[region][block]
        return branches[0] if len(branches) == 1 else None

    def _walk_up(self, op: Operation | None) -> Iterator[Statement]:
        while op is not None and (block := op.parent) and (region := block.parent):
            yield from map(Passed, self._assertions_before(op))
            yield Entered(block)
            if block is region.entry:
                op = None if ISOLATED in block.owner.traits else block.owner
            else:
                dominator = self.dominance.tree(region).parent.get(block)
                op = dominator.last if dominator else None

    def _assertions_before(self, op: Operation) -> list[Operation]:
        block = op.block
        if block not in self._assertions:
            self._assertions[block] = [each for each in block.ops if models_of(each, on_exit)]
        assertions = self._assertions[block]
        end = bisect_left(assertions, block.order_of(op), key=block.order_of)
        return assertions[max(0, end - MAX_ASSERTIONS_PER_BLOCK) : end]
