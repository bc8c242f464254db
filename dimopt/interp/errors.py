"""The ways in which a run can fail. A model raises them bare, and the walker adds the place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from dimopt.ir import Diagnostic, DimoptError, Operation, Value
from dimopt.ir.diagnostics import NOWHERE


class Origin(NamedTuple):
    """The input of the outermost call that a value is, or is the size of an `axis` of."""

    kind: Literal["argument", "push constant", "binding"]
    position: int
    axis: int | None = None

    def __str__(self) -> str:
        whole = f"{self.kind} {self.position}"
        return whole if self.axis is None else f"axis {self.axis} of {whole}"


class RunError(DimoptError):
    """A run that did not finish. `op` is where it stopped."""

    def __init__(self, message: str) -> None:
        super().__init__(NOWHERE, message)
        self.reason = message
        self.op: Operation | None = None

    def locate(self, op: Operation) -> None:
        """Blames `op`, unless an op inside it that has a place in the text is blamed already."""
        if self.op is None or (self.op.location is NOWHERE and op.location is not NOWHERE):
            self.op = op
            message = f"'{op.name}' op {self.reason}"
            self.diagnostic = Diagnostic("error", op.location, message, self.diagnostic.notes)


class LimitError(RunError):
    """The run needs more memory, steps or nested calls than it may have."""


class CannotRunError(RunError):
    """An op, type or datum has no meaning here. This says nothing against the program."""


class Trap(RunError):
    """The program has undefined behaviour, or fails one of its own checks, on these inputs."""

    is_deferrable = False
    """Whether an op without effects that it passes through gives poison in its place."""


class FailedAssertion(Trap):
    """The program refuses these inputs. Unlike the other traps, that is defined behaviour."""


class Size(NamedTuple):
    """What an `axis` of `value` measured, or with no axis, what the integer `value` was.

    With no value, the size is one that a type or an attribute fixes.
    """

    actual: int
    value: Value | None = None
    axis: int | None = None
    origin: Origin | None = None


class SizeMismatch(Trap):
    """Two sizes that must be equal are not."""

    def __init__(self, message: str, found: Size, wanted: Size) -> None:
        origins = [f"{size.origin} is {size.actual}" for size in (found, wanted) if size.origin]
        super().__init__(f"{message} ({', '.join(origins)})" if origins else message)
        self.found = found
        self.wanted = wanted


class OutOfBounds(Trap):
    """`access` reaches position `index` of an axis that has `size` elements."""

    def __init__(self, access: str, axis: int, index: int, size: int) -> None:
        super().__init__(
            f"is out of bounds: {access} reaches index {index} of axis {axis}, whose size is {size}"
        )
        self.axis = axis
        self.index = index
        self.size = size


class Assumption(NamedTuple):
    """What is promised of an integer, read as unsigned."""

    umin: int | None = None
    umax: int | None = None
    udiv: int | None = None

    def broken_by(self, actual: int) -> str | None:
        """The first fact that does not hold of `actual`."""
        if self.umin is not None and actual < self.umin:
            return f"at least {self.umin} (umin = {self.umin})"
        if self.umax is not None and actual > self.umax:
            return f"at most {self.umax} (umax = {self.umax})"
        if self.udiv and actual % self.udiv:
            return f"a multiple of {self.udiv} (udiv = {self.udiv})"
        return None


class BrokenAssumption(Trap):
    """`value` was `actual`, against `assumption`. It was computed from the inputs `origins`.

    Where the op lists alternatives, `assumption` is from the row that came nearest to holding.
    """

    def __init__(
        self, value: Value, actual: int, assumption: Assumption, origins: Sequence[Origin]
    ) -> None:
        source = f", which comes from {' and '.join(map(str, origins))}," if origins else ""
        super().__init__(
            f"assumption does not hold: {actual}{source} is not {assumption.broken_by(actual)}"
        )
        self.value = value
        self.actual = actual
        self.assumption = assumption
        self.origins = tuple(origins)


class Divergence(Exception):
    """A body cannot be run for many iterations at once. The loop nest then runs them singly."""
