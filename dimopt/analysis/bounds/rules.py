"""The kinds of model that a dialect's `bounds.py` may register.

A plain `@BOUNDS.model` takes `(op, quantity, known)` and describes one of the op's results or
region arguments. The decorators here describe what control flow reveals.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dimopt.ir.interfaces import BOUNDS, Model, ModelT
from dimopt.ir.operation import Operation


class _Triggered:
    def __init__(self, trigger: Trigger, model: Model) -> None:
        self.trigger = trigger
        self.model = model

    def __call__(self, *arguments: Any) -> None:
        self.model(*arguments)


class Trigger:
    """A decorator factory for the models that answer one kind of question."""

    def __call__(self, *kinds: type[Operation]) -> Callable[[ModelT], ModelT]:
        def register(model: ModelT) -> ModelT:
            BOUNDS.model(*kinds)(_Triggered(self, model))
            return model

        return register


on_condition = Trigger()
"""`(op, truth, known)`: what follows when the op's `i1` result has that truth."""
on_entry = Trigger()
"""`(op, block, known)`: what holds in a region's entry block, or in a successor with one way in."""
on_exit = Trigger()
"""`(op, known)`: what holds once the op has run."""


def models_of(op: Operation, trigger: Trigger | None = None) -> list[Model]:
    """The op's models for the trigger; with none, those for its quantities."""
    return [
        model
        for model in BOUNDS.all_of(op)
        if (model.trigger if isinstance(model, _Triggered) else None) is trigger
    ]
