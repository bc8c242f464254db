"""Finds where poison from an op is sure to be used, as LLVM's `programUndefinedIfPoison` does.

A misused op without effects only gives poison (see `ir.poison`). It therefore proves something
about its operands only in those places where its results are sure to be used.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.termination import Termination
from dimopt.ir import TERMINATOR, Block, CarriedValue, LoopLike, Operation, RegionBranch, Value
from dimopt.ir.poison import propagates_poison, strict_operands

_LONGEST_SCAN = 64


def may_rely_on(user: Operation, result: Value) -> bool:
    """Whether the op of `result` may be rewritten as if `user`, later in its block, is valid.

    It may if nothing in between can stop the run, and misusing `user` either is undefined or
    spoils all that the op computes. This is for patterns, and looks only a short way ahead.
    """
    start, termination, poisoned = result.owner, Termination(), set(user.results)
    is_only_user = result.has_one_use and len(start.results) == 1 and propagates_poison(start)
    op: Operation | None = start
    for _ in range(_LONGEST_SCAN):
        if op is None:
            break
        if op is user and is_only_user:
            return True
        if not poisoned.isdisjoint(strict_operands(op)):
            if not propagates_poison(op):
                return True
            poisoned.update(op.results)
        if termination.may_stop(op):
            break
        op = op.next
    return False


class _Place(NamedTuple):
    """An op of a block. Places compare in the order of the block."""

    position: int
    segment: int
    """How many of the ops before it may stop the run."""
    op: Operation


class _BlockUses(NamedTuple):
    first_use: dict[Value, _Place]
    """The first op of the block at which a run is undefined if the value is poison."""
    segment_after: dict[Operation, int]


class PoisonUses:
    """Looks at a block when it is first asked about, so the IR must not change meanwhile."""

    def __init__(self, termination: Termination | None = None) -> None:
        self._termination = termination or Termination()
        self._blocks: dict[Block, _BlockUses] = {}
        self._kept: dict[Operation, Sequence[CarriedValue]] = {}

    def must_be_valid(self, op: Operation) -> bool:
        """Whether every run that reaches the op, and misuses it, has undefined behaviour."""
        return not propagates_poison(op) or any(map(self.is_surely_used, op.results))

    def is_surely_used(self, result: Value) -> bool:
        """Whether poison in an op's result would be used before anything can stop the run."""
        first_use, segment_after = self._uses_in(result.block)
        use = first_use.get(result)
        return use is not None and use.segment == segment_after[result.owner]

    def first_use(self, op: Operation) -> Operation | None:
        """The first op of the same block that cannot be run if the results of `op` are poison."""
        first_use = self._uses_in(op.block).first_use
        places = [first_use[result] for result in op.results if result in first_use]
        return min(places).op if places else None

    def _uses_in(self, block: Block) -> _BlockUses:
        if block not in self._blocks:
            self._blocks[block] = self._find_uses(block)
        return self._blocks[block]

    def _find_uses(self, block: Block) -> _BlockUses:
        places, segment_after, segment = [], {}, 0
        for position, op in enumerate(block.ops):
            places.append(_Place(position, segment, op))
            segment_after[op] = segment = segment + self._termination.may_stop(op)
        first_use: dict[Value, _Place] = {}
        for place in reversed(places):
            propagates = propagates_poison(place.op)
            for operand, results in self._spread(place.op, propagates):
                for each in results:
                    if use := first_use.get(each):
                        first_use[operand] = min(use, first_use.get(operand, use))
            if not propagates:
                first_use.update(dict.fromkeys(self._used_by(place.op), place))
        return _BlockUses(first_use, segment_after)

    def _spread(self, op: Operation, propagates: bool) -> Iterator[tuple[Value, Sequence[Value]]]:
        """Operands, each with the results that are sure to be poison if it is."""
        if propagates:
            for operand in strict_operands(op):
                yield operand, op.results
        for sources, targets in self._kept_by(op):
            for source, index in sources:
                if source is op:
                    yield op.operands[index], [each for each in targets if each.op is op]

    def _used_by(self, op: Operation) -> Iterator[Value]:
        """What an op with effects, or a terminator, must not be given as poison."""
        yield from strict_operands(op)
        if TERMINATOR not in op.traits:
            return
        # The regions of a terminator hold the writes of a parallel loop.
        for inner in (each for region in op.regions for each in region.entry.ops):
            if not (inner.results or inner.regions or TERMINATOR in inner.traits):
                yield from strict_operands(inner)
        holder = op.parent_op
        if isinstance(holder, RegionBranch) and holder.parent:
            is_loop = isinstance(holder, LoopLike)
            for sources, targets in self._kept_by(holder) if is_loop else holder.carried_values():
                if any(each.op is holder and self.is_surely_used(each) for each in targets):
                    yield from (op.operands[index] for source, index in sources if source is op)

    def _kept_by(self, loop: Operation) -> Sequence[CarriedValue]:
        """The values of a loop that stay poison to its end, once they are poison."""
        if not (isinstance(loop, LoopLike) and isinstance(loop, RegionBranch)):
            return ()
        if loop not in self._kept:
            self._kept[loop] = () if self._termination.may_stop(loop) else self._find_kept(loop)
        return self._kept[loop]

    def _find_kept(self, loop: RegionBranch) -> Sequence[CarriedValue]:
        carried, body = loop.carried_values(), loop.regions[0].entry
        # For each value, a bit for each carried value that it would poison for the next iteration.
        poisons: defaultdict[Value, int] = defaultdict(int)
        replaced = 0
        for number, (sources, _) in enumerate(carried):
            for source, index in sources:
                if source is not loop:
                    poisons[source.operands[index]] |= 1 << number
                    replaced |= 1 << number
        for op in reversed(body.ops) if replaced else ():
            for operand, results in self._spread(op, propagates_poison(op)):
                for each in results:
                    poisons[operand] |= poisons[each]
        return [
            each
            for number, each in enumerate(carried)
            if (poisons[each.targets[0]] | ~replaced) >> number & 1
        ]
