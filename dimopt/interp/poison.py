"""The run-time value that a misused op gives. `ir.poison` says how it spreads."""

from __future__ import annotations

from dimopt.interp.dtypes import Array
from dimopt.interp.errors import Divergence, Trap


class Poison:
    """A value with neither a shape nor elements. Using it raises the trap that caused it.

    In a body that is run for many iterations at once, it stands for a value that is poison in at
    least one of the `lanes` that reached its op.
    """

    __slots__ = ("cause", "lanes")

    def __init__(self, cause: Trap, lanes: Array | None) -> None:
        self.cause = cause
        self.lanes = lanes

    def trap_in(self, lanes: Array | None) -> Trap:
        """The trap to raise for a use in these lanes."""
        if self.lanes is not None and self.lanes is not lanes:
            raise Divergence  # They may be just the lanes in which it is not poison.
        return self.cause.with_traceback(None)
