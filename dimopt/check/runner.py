"""Calls on one module, whose effects on its globals can be taken back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from dimopt.check.data import missing_data
from dimopt.check.effort import Effort
from dimopt.check.program import Program
from dimopt.interp import Array, Instance, RunError, Tensor, ValueListener
from dimopt.interp.bindings import BindingUse
from dimopt.ir import UsageError, Value


class Call(NamedTuple):
    function: str
    inputs: Sequence[Array]
    constants: Sequence[int] = ()
    written: int | None = None
    """For a dispatch, how many elements of its bindings it may write."""
    binding_uses: Sequence[BindingUse] = ()
    """Those of the dispatch that it was made for. A pass may drop the ones that nothing needs."""


Observer = Callable[[Value, Any], None]
Result = list[Tensor] | RunError


class Runner(Instance):
    def __init__(self, program: Program, seed: int, effort: Effort) -> None:
        super().__init__(program.module, ordered=True, provider=partial(missing_data, seed))
        self.program = program
        self.effort = effort
        self.guard: Observer | None = None
        """Raises a `Trap` to turn an input away."""
        self.steps = 0
        """Taken by all its calls together."""

    def attempt(
        self,
        call: Call,
        *,
        keep: bool = True,
        effort: Effort | None = None,
        observer: Observer | None = None,
    ) -> Result:
        """The globals are put back as they were, unless the call ends well and is to be kept."""
        function = self.program.entries[call.function]
        budget, effort = self.budget, effort or self.effort
        budget.max_memory = effort.max_memory
        budget.max_steps = budget.steps_left = effort.max_steps
        saved, observer = None, observer or self.guard
        try:
            if self.program.has_state:
                self.initialize(function)
                saved = self.snapshot()
            with self.listening(*([ValueListener(observer)] if observer else [])):
                outputs = self.call(
                    function, call.inputs, call.constants, former_uses=call.binding_uses
                )
            saved = None if keep else saved
            return outputs
        except RunError as error:
            return error
        finally:
            self.steps += budget.max_steps - max(budget.steps_left, 0)
            if saved is not None:
                self.restore(saved)

    def replay(self, calls: Sequence[Call]) -> None:
        for call in calls:
            with suppress(UsageError):  # That call has its own verdict.
                self.attempt(call)
