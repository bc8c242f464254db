"""The loop-like interface: what engines may assume of a loop, whichever dialect spells it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.ir.operation import Operation
from dimopt.ir.queries import OpFoldResult, constant_int
from dimopt.ir.values import Value


class LoopBounds(NamedTuple):
    """An induction variable counts from `lower` up to, but not including, `upper`."""

    lower: OpFoldResult
    upper: OpFoldResult
    step: OpFoldResult


class LoopLike(Operation):
    """An op that may run its regions any number of times, and perhaps never."""

    is_parallel = False
    """Whether it promises that its iterations may run in any order, or all at once."""

    @property
    def induction_vars(self) -> Sequence[Value]:
        """The counters, which are the first arguments of its first region."""
        return ()

    @property
    def loop_bounds(self) -> Sequence[LoopBounds] | None:
        """The bounds of each induction variable, or None if single values do not give them."""
        return None

    @property
    def iter_args(self) -> Sequence[Value]:
        """The block arguments that carry values from one iteration to the next."""
        return self.regions[0].entry.arguments[len(self.induction_vars) :]

    @property
    def initial_values(self) -> Sequence[Value]:
        """What the `iter_args` start as. By default they are the last operands."""
        return self.operands[len(self.operands) - len(self.iter_args) :]

    def may_trap(self) -> bool:
        """Only a loop that counts up in constant steps is sure to end."""
        bounds = self.loop_bounds
        return bounds is None or any((constant_int(each.step) or 0) <= 0 for each in bounds)

    def is_defined_outside(self, value: Value) -> bool:
        """Whether the value is the same in every iteration, because it is made ahead of them."""
        return not self.contains(value.block.owner)
