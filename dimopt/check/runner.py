"""Calls on one module, whose effects on its globals can be taken back."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dimopt.check.data import missing_data
from dimopt.check.effort import Effort
from dimopt.check.program import Program
from dimopt.interp import Array, Buffer, Frame, Instance, Observer, RunError, Tensor
from dimopt.interp.bindings import BindingUse
from dimopt.interp.machine import Cell
from dimopt.ir import UsageError


class Call(NamedTuple):
    function: str
    inputs: Sequence[Array]
    constants: Sequence[int] = ()
    written: int | None = None
    """For a dispatch, how many elements of its bindings it may write."""
    binding_uses: Sequence[BindingUse] = ()
    """Those of the dispatch that it was made for. A pass may drop the ones that nothing needs."""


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
        function, machine = self.program.entries[call.function], self._machine
        budget, effort = machine.budget, effort or self.effort
        budget.max_memory = effort.max_memory
        budget.max_steps = budget.steps_left = effort.max_steps
        saved = None
        try:
            if self.program.has_state:
                with np.errstate(all="ignore"):
                    self._initialize(function, Frame(machine))
                saved = self._save()
            machine.observer = observer or self.guard
            outputs = self.call(
                function, call.inputs, call.constants, former_uses=call.binding_uses
            )
            saved = None if keep else saved
            return outputs
        except RunError as error:
            return error
        finally:
            machine.observer = None
            self.steps += budget.max_steps - max(budget.steps_left, 0)
            if saved is not None:
                self._restore(saved)

    def replay(self, calls: Sequence[Call]) -> None:
        for call in calls:
            with suppress(UsageError):  # That call has its own verdict.
                self.attempt(call)

    def _save(self) -> dict[Cell, tuple[Any, Tensor | None]]:
        """The value of each global that has one yet, and if that is memory, what it holds."""
        cells = [cell for cell in self._machine.cells.values() if "value" in vars(cell)]
        return {
            cell: (cell.value, cell.value.read() if _is_writable(cell.value) else None)
            for cell in cells
        }

    def _restore(self, saved: dict[Cell, tuple[Any, Tensor | None]]) -> None:
        for cell in self._machine.cells.values():
            if cell not in saved:
                vars(cell).pop("value", None)
                continue
            cell.value, contents = saved[cell]
            if contents is not None:
                cell.value.allocation.is_freed = False
                cell.value.write((), contents)


def _is_writable(value: object) -> bool:
    return isinstance(value, Buffer) and not (
        value.allocation.is_constant or value.allocation.is_freed
    )
