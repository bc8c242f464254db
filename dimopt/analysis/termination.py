"""Which ops a correct run may never get past: assertions, `while` loops and unknown calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from dimopt.ir import FACTS, ISOLATED, TERMINATOR, AssertLike, CallLike, Effect, Operation

ModelT = TypeVar("ModelT", bound=Callable[..., None])

# Past so many nested calls and regions, a call is taken to be able to stop.
_MAX_DEPTH = 40

_STOPPING_MODELS: set[Callable[..., None]] = set()


def may_stop(model: ModelT) -> ModelT:
    """Marks the facts model of an op that a correct run need not get past, such as a `while`.

    Nothing that follows such an op says anything about the values before it.
    """
    _STOPPING_MODELS.add(model)
    return model


class Termination:
    """Remembers its answers, so the IR must not change while it is in use."""

    def __init__(self) -> None:
        self._depth = 0
        self._stops: dict[Operation, bool] = {}
        self._returns: dict[Operation, bool] = {}

    def may_stop(self, op: Operation) -> bool:
        """Whether a run with no undefined behaviour can reach the op and not what follows it."""
        if not op.regions:
            return self._stops_itself(op)
        if op not in self._stops:
            self._stops[op] = self._stops_itself(op) or (
                ISOLATED not in op.traits and self._stops_inside(op)
            )
        return self._stops[op]

    def _stops_inside(self, op: Operation) -> bool:
        self._depth += 1
        stops = any(
            len(region.blocks) > 1 or any(map(self.may_stop, region.entry.ops))
            for region in op.regions
            if region.blocks
        )
        self._depth -= 1
        return stops

    def _stops_itself(self, op: Operation) -> bool:
        if isinstance(op, AssertLike):
            return True
        if model := FACTS.of(op):
            return model in _STOPPING_MODELS
        if not isinstance(op, CallLike):
            return op.effects() is Effect.ANY and TERMINATOR not in op.traits
        callee = op.target()
        if callee is None or callee.is_declaration or self._depth > _MAX_DEPTH:
            return True
        if callee not in self._returns:
            self._returns[callee] = False  # Recursion may go on for ever.
            self._returns[callee] = not self._stops_inside(callee)
        return not self._returns[callee]
