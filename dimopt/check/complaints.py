"""A trap, read as a demand that some number be in some range."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from dimopt.analysis.progression import Progression, between, exactly
from dimopt.check.runner import Observer
from dimopt.dialects.arith.ops import AndIOp, CmpIOp
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.interp import BrokenAssumption, Origin, OutOfBounds, RunError, SizeMismatch
from dimopt.ir import AssertLike, Value

_FAR = 1 << 64
AT_MOST_ZERO = Progression(-_FAR, 0, 1)
# What `lhs - rhs` must be, by the predicate without its signedness.
_DIFFERENCES = {
    "eq": exactly(0),
    "le": AT_MOST_ZERO,
    "lt": Progression(-_FAR, -1, 1),
    "ge": Progression(0, _FAR, 1),
    "gt": Progression(1, _FAR, 1),
}


class Side(NamedTuple):
    number: int
    origin: Origin | None = None


class Complaint(NamedTuple):
    error: RunError
    subject: Hashable = None
    """Tells it from the other complaints that its op can make."""
    left: Side = Side(0)
    right: Side = Side(0)
    allowed: Progression | None = None
    """What `left - right` must be, if that is known."""
    rows: Sequence[Progression] = ()
    """For an assumption, each alternative for `left`."""

    @property
    def key(self) -> tuple[object, ...]:
        return self.error.op, type(self.error), self.subject

    @property
    def gap(self) -> int:
        return self.left.number - self.right.number


def complaint_of(error: RunError, rerun: Callable[[Observer], object]) -> Complaint:
    if isinstance(error, SizeMismatch):
        found, wanted = error.found, error.wanted
        subject = found.value, found.axis, wanted.value, wanted.axis
        sides = Side(found.actual, found.origin), Side(wanted.actual, wanted.origin)
        return Complaint(error, subject, *sides, exactly(0))
    if isinstance(error, OutOfBounds):
        if error.index < 0:
            return Complaint(error, ~error.axis, Side(error.index), Side(0), _DIFFERENCES["ge"])
        return Complaint(error, error.axis, Side(error.index), Side(error.size), _DIFFERENCES["lt"])
    if isinstance(error, BrokenAssumption):
        return _of_assumption(error)
    if isinstance(error.op, AssertLike) and error.op.condition:
        return _of_assertion(error, error.op.condition, rerun)
    return Complaint(error)


def _members(umin: int | None, umax: int | None, udiv: int | None) -> Progression | None:
    return between(umin or 0, _FAR - 1 if umax is None else umax, udiv or 1, 0)


def _of_assumption(error: BrokenAssumption) -> Complaint:
    op, allowed = error.op, _members(*error.assumption)
    rows = [allowed]
    if isinstance(op, AssumeIntOp):
        rows = [_members(*row[op.values.index(error.value)]) for row in op.rows]
    signed = error.actual - _FAR if error.actual >> 63 == 1 else error.actual
    left = Side(signed, error.origins[0] if len(error.origins) == 1 else None)
    possible = [*filter(None, rows)]  # A row may allow no value at all.
    return Complaint(
        error, error.value, left, Side(0), allowed or next(iter(possible), None), possible
    )


def _of_assertion(error: RunError, held: Value, rerun: Callable[[Observer], object]) -> Complaint:
    """The run is repeated to see the operands of the comparison that failed."""
    seen: dict[Value, Any] = {}
    rerun(seen.__setitem__)
    pending = [held]
    while pending:
        condition = pending.pop()
        if isinstance(test := condition.op, AndIOp):
            pending += test.operands
        elif isinstance(test, CmpIOp) and all(each in seen for each in (condition, *test.operands)):
            sides = [seen[operand] for operand in test.operands]
            if not any(side.shape for side in sides) and not seen[condition].data:
                left, right = (Side(int(side.data), side.origin) for side in sides)
                return Complaint(error, test, left, right, _DIFFERENCES.get(test.predicate[-2:]))
    return Complaint(error)
