"""Rewrite patterns: functions `(op, rewriter) -> Outcome`, indexed by the class of their root op.

The rewriter inserts just ahead of `op`, with its location. A pattern returns what replaces the op
(values, or an op, which is inserted if it is detached), `DONE` if it made its change through the
rewriter, or a `Miss` before it has changed anything.
"""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir.interfaces import PATTERNS
from dimopt.ir.operation import Operation
from dimopt.ir.values import Value


class Miss:
    """Why a pattern did not apply. The `{}` are filled in only if someone reads it."""

    __slots__ = ("details", "template")

    def __init__(self, template: str, *details: object) -> None:
        self.template = template
        self.details = details

    def __str__(self) -> str:
        return self.template.format(*self.details)


class Done:
    pass


DONE = Done()

Outcome = Value | Sequence[Value] | Operation | Done | Miss

pattern = PATTERNS.model
"""`@pattern(AddIOp)` adds the function to `canonicalize`."""
