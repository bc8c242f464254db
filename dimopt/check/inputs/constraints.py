"""Reads a trap as a constraint on two numbers, which the search for inputs can then meet."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from dimopt.analysis.progression import Progression, between, exactly
from dimopt.dialects.arith.ops import AndIOp, CmpIOp
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.interp import (
    BrokenAssumption,
    FailedAssertion,
    Frame,
    Listener,
    Origin,
    OutOfBounds,
    RunError,
    SizeMismatch,
)
from dimopt.ir import AssertLike, Operation, Value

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


class ViolatedConstraint(NamedTuple):
    error: RunError
    subject: Hashable = None
    """Tells it from the other constraints of its op."""
    left: Side = Side(0)
    right: Side = Side(0)
    allowed: Progression | None = None
    """What `left - right` must be, if that is known."""
    rows: Sequence[Progression] = ()
    """For an assumption, each alternative for `left`."""
    is_of_data: bool = False
    """Whether `left` may well be an element of a tensor."""

    @property
    def key(self) -> tuple[object, ...]:
        return self.error.op, type(self.error), self.subject

    @property
    def gap(self) -> int:
        return self.left.number - self.right.number


def violated_constraint(error: RunError, rerun: Callable[[Listener], object]) -> ViolatedConstraint:
    if isinstance(error, SizeMismatch):
        found, wanted = error.found, error.wanted
        subject = found.value, found.axis, wanted.value, wanted.axis
        sides = Side(found.actual, found.origin), Side(wanted.actual, wanted.origin)
        return ViolatedConstraint(error, subject, *sides, exactly(0))
    if isinstance(error, OutOfBounds):
        if error.index < 0:
            return ViolatedConstraint(
                error, ~error.axis, Side(error.index), Side(0), _DIFFERENCES["ge"], (), True
            )
        return ViolatedConstraint(
            error, error.axis, Side(error.index), Side(error.size), _DIFFERENCES["lt"], (), True
        )
    if isinstance(error, BrokenAssumption):
        return _of_assumption(error)
    if (
        isinstance(error, FailedAssertion)
        and isinstance(error.op, AssertLike)
        and error.op.condition
    ):
        return _of_assertion(error, error.op.condition, rerun)
    return ViolatedConstraint(error)


def _members(umin: int | None, umax: int | None, udiv: int | None) -> Progression | None:
    return between(umin or 0, _FAR - 1 if umax is None else umax, udiv or 1, 0)


def _of_assumption(error: BrokenAssumption) -> ViolatedConstraint:
    op, allowed = error.op, _members(*error.assumption)
    rows = [allowed]
    if isinstance(op, AssumeIntOp):
        rows = [_members(*row[op.values.index(error.value)]) for row in op.rows]
    signed = error.actual - _FAR if error.actual >> 63 == 1 else error.actual
    left = Side(signed, error.origins[0] if len(error.origins) == 1 else None)
    possible = [*filter(None, rows)]  # A row may allow no value at all.
    return ViolatedConstraint(
        error, error.value, left, Side(0), allowed or next(iter(possible), None), possible
    )


class _FrameAt(Listener):
    def __init__(self, op: Operation | None) -> None:
        self._op = op
        self.frame: Frame | None = None

    def before_op(self, op: Operation, frame: Frame) -> None:
        if op is self._op:
            self.frame = frame


def _of_assertion(
    error: RunError, held: Value, rerun: Callable[[Listener], object]
) -> ViolatedConstraint:
    """The run is repeated to see the operands of the comparison that failed."""
    rerun(watcher := _FrameAt(error.op))
    frame, pending = watcher.frame, [held]
    while frame and pending:
        condition = pending.pop()
        if isinstance(test := condition.op, AndIOp):
            pending += test.operands
        elif isinstance(test, CmpIOp) and {condition, *test.operands} <= frame.values.keys():
            sides = frame.all(test.operands)
            if found := frame.offender(~frame[condition].data, *(side.data for side in sides)):
                left, right = (Side(int(n), x.origin) for n, x in zip(found, sides, strict=True))
                allowed = _DIFFERENCES.get(test.predicate[-2:])
                return ViolatedConstraint(
                    error, test, left, right, allowed, (), bool(sides[0].shape)
                )
    return ViolatedConstraint(error)
