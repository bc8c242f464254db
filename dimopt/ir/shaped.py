"""The shaped-result interface: where the sizes of an op's results are to be found."""

from __future__ import annotations

from dimopt.ir.operation import Operation
from dimopt.ir.queries import OpFoldResult
from dimopt.ir.values import Value

Axis = tuple[Value, int]
"""A tensor or memref, and one of its axes."""


class ShapedResults(Operation):
    """An op that knows where the sizes of its shaped results are to be found.

    The bounds analysis reads `size_of`. So do the facts and the shapes, if it has no facts model.
    """

    def size_of(self, result: Value, axis: int) -> OpFoldResult | Axis | None:
        """For a dynamic axis: an existing size, another value's axis that has it, or None.

        Whatever is given must dominate the op, as its operands do.
        """
        raise NotImplementedError
