"""Decides which ops are valid in every run that returns, so that what they require holds.

A misused op without effects only gives poison, which matters only if it is used. Mostly that is
plain from the IR. But a tensor that is read only inside a loop nest, as an attention mask is, is
used only if the nest has an iteration, and that is known once the sizes are.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from dimopt.analysis.poison import PoisonUses
from dimopt.analysis.shapes.size import Size
from dimopt.ir import FunctionLike, Operation, Value
from dimopt.ir.poison import propagates_poison, strict_operands
from dimopt.ir.traits import NO_EFFECT


class Validity:
    def __init__(self, function: FunctionLike) -> None:
        self._entry = function.code.entry
        self._poison = PoisonUses()
        self._postponed: defaultdict[Operation, list[Callable[[], None]]] = defaultdict(list)
        self._extents: dict[Operation, Sequence[Size]] = {}

    def if_valid(self, op: Operation, learn: Callable[[], None]) -> None:
        """Runs `learn` now if the op is sure to be valid, and else perhaps in `follow_nests`."""
        if self._is_valid(op):
            learn()
        elif op.parent is self._entry:
            self._postponed[op].append(learn)

    def add_nest(self, op: Operation, extents: Sequence[Size]) -> None:
        """The op runs its body if none of these sizes is 0."""
        if op.parent is self._entry:
            self._extents[op] = extents

    def follow_nests(self, is_positive: Callable[[Size], bool]) -> None:
        """Learns from the ops whose results are used by the nests that are sure to iterate."""
        used: set[Value] = set()
        for op in reversed(self._entry.ops) if self._postponed else ():
            if not used.isdisjoint(op.results):
                used.update(strict_operands(op))
                for learn in self._postponed.pop(op, ()):
                    learn()
            elif op not in self._extents or not self._is_valid(op):
                continue
            if op in self._extents and all(map(is_positive, self._extents[op])):
                used.update(self._used_in_body(op))

    def _used_in_body(self, nest: Operation) -> Iterator[Value]:
        for op in nest.regions[0].entry.ops:
            if op.results and self._is_valid(op):
                yield from strict_operands(op)

    def _is_valid(self, op: Operation) -> bool:
        if not propagates_poison(op) or self._poison.first_use(op) is not None:
            return True
        # An import says what shape the caller must pass, whether or not the tensor is used.
        source = op.operands[0] if op.operands else None
        return op.effects() is not NO_EFFECT and source in self._entry.arguments
