"""What a check found for one function, and how that is told."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from dimopt.check.runner import Call
from dimopt.interp import Array, Tensor
from dimopt.interp.notation import format_dtype, format_value
from dimopt.ir import Location

Outcome = Literal["agrees", "inconclusive", "differs"]

_ELEMENTS_SHOWN = 12
_CALLS_SHOWN = 6


@dataclass
class Verdict:
    function: str
    location: Location
    """Of the function, in the module that came first."""
    inputs: int = 0
    elements: int = 0
    difference: str = ""
    obstacle: str = ""
    """What kept some input from being compared."""
    is_reordered: bool = False
    """Whether floats were rounded differently, in a way that a reordered reduction explains."""
    is_approximate: bool = False
    """Whether they were even on small integers, so that only a tolerance could be used."""
    calls: Sequence[Call] = ()
    """Those that show the difference: any that set up globals, and then the one that differs."""

    @property
    def outcome(self) -> Outcome:
        if self.difference:
            return "differs"
        return "inconclusive" if self.obstacle or not self.elements else "agrees"

    @property
    def reason(self) -> str:
        if self.outcome != "agrees":
            return self.difference or self.obstacle or "it gave no defined number to compare"
        if self.is_approximate:
            return "approximate: equal only up to rounding"
        return "a reduction is reordered; exact on small integers" if self.is_reordered else ""

    def spell_inputs(self) -> list[str]:
        if not self.calls:
            return []
        *earlier, last = self.calls
        lines = [f"after {_spell_call(call)}" for call in earlier[-_CALLS_SHOWN:]]
        if len(earlier) > _CALLS_SHOWN:
            lines.insert(0, f"after {len(earlier) - _CALLS_SHOWN} earlier calls")
        lines += [f"input {at}: {_spell_array(array)}" for at, array in enumerate(last.inputs)]
        if last.constants:
            lines.append(f"push constants: {' '.join(map(str, last.constants))}")
        return lines

    def __str__(self) -> str:
        counts = f"{_counted(self.inputs, 'input')}, {_counted(self.elements, 'element')}"
        details = filter(None, [self.reason, *self.spell_inputs()])
        return "\n  ".join([f"@{self.function}: {self.outcome} ({counts} compared)", *details])


def worst(verdicts: Iterable[Verdict]) -> Outcome:
    """With no verdict at all, nothing was compared."""
    outcomes = {verdict.outcome for verdict in verdicts}
    if "differs" in outcomes:
        return "differs"
    return "agrees" if outcomes == {"agrees"} else "inconclusive"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _spell_array(array: Array) -> str:
    return format_value(Tensor(array), format_dtype(array.dtype), _ELEMENTS_SHOWN)


def _spell_call(call: Call) -> str:
    return f"@{call.function}({', '.join(map(_spell_array, call.inputs))})"
