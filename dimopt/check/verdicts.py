"""What a check found for one function, as data, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from dimopt.check.run.calls import Call
from dimopt.interp import Array, RunError, Tensor
from dimopt.interp.notation import format_dtype, format_value
from dimopt.ir import Location, Operation

Outcome = Literal["agrees", "inconclusive", "differs"]
DifferenceKind = Literal[
    "value", "shape", "type", "trap", "assertion", "memory", "printed", "signature", "fact"
]

_ELEMENTS_SHOWN = 12
_INPUTS_SHOWN = 8
_CALLS_SHOWN = 6
_LONGEST_EXCERPT = 160


@dataclass(frozen=True, eq=False)
class Difference:
    """How the second module's behaviour differs from the first's."""

    kind: DifferenceKind
    message: str
    output: str | None = None
    """What differs, such as `result 0`, `argument 1`, `binding 2` or `global @g`."""
    before: Tensor | None = None
    after: Tensor | None = None
    wrong: Array | None = None
    """For a difference of values, the mask of the elements that are wrong."""
    worst: tuple[int, ...] | None = None
    """The position of the element with the largest error."""

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"kind": self.kind, "message": self.message, "output": self.output}
        if self.before and self.after and self.wrong is not None and self.worst is not None:
            data |= {
                "shape": [*self.wrong.shape],
                "wrong_elements": int(np.count_nonzero(self.wrong)),
                "worst": {
                    "index": [*self.worst],
                    "before": format_element(self.before, self.worst),
                    "after": format_element(self.after, self.worst),
                },
            }
        return data


class Culprit(NamedTuple):
    """The first op of the second module whose result went wrong."""

    op: Operation
    counterpart: Operation | None = None
    """The op of the first module that it stands for."""
    difference: Difference | None = None
    """Between the results of the two, or of the structured ops whose bodies they are in."""

    def lines(self) -> list[str]:
        lines = _cite(self.op, "the first op that goes wrong is")
        lines += _cite(self.counterpart, "its counterpart is") if self.counterpart else []
        return lines + ([self.difference.message] if self.difference else [])

    def to_json(self) -> dict[str, Any]:
        return {
            **_op_to_json(self.op),
            "counterpart": self.counterpart and _op_to_json(self.counterpart),
            "difference": self.difference and self.difference.to_json(),
        }


class Counterexample(NamedTuple):
    difference: Difference
    calls: Sequence[Call] = ()
    """The calls that show it on a fresh module. All but the last only set up globals."""
    culprit: Culprit | None = None

    def lines(self) -> list[str]:
        culprit = self.culprit.lines() if self.culprit else []
        return [*culprit, self.difference.message, *self.input_lines()]

    def input_lines(self) -> Iterator[str]:
        if not self.calls:
            return
        *earlier, last = self.calls
        if len(earlier) > _CALLS_SHOWN:
            yield f"after {len(earlier) - _CALLS_SHOWN} earlier calls"
        for call in earlier[-_CALLS_SHOWN:]:
            yield f"after @{call.function}({', '.join(map(_format_array, call.inputs))})"
        first_binding = len(last.inputs) - _binding_count(last)
        for at, array in enumerate(last.inputs[:_INPUTS_SHOWN]):
            name = f"argument {at}" if at < first_binding else f"binding {at - first_binding}"
            yield f"{name}: {_format_array(array)}"
        if len(last.inputs) > _INPUTS_SHOWN:
            yield f"and {counted(len(last.inputs) - _INPUTS_SHOWN, 'more input')}"
        if last.constants:
            yield f"push constants: {' '.join(map(str, last.constants))}"
        if last.grid:
            yield f"workgroups: {'x'.join(map(str, last.grid.counts))}"
        if last.aliased:
            yield "arguments {} and {} are the same buffer".format(*last.aliased)
        if last.vscale > 1:
            yield f"vscale: {last.vscale}"
        if last.runs_backwards:
            yield "parallel loops are run backwards, so look for a race between iterations"

    def to_json(self) -> dict[str, Any]:
        return {
            "difference": self.difference.to_json(),
            "culprit": self.culprit and self.culprit.to_json(),
            "calls": [
                {
                    "function": call.function,
                    "inputs": [*map(_format_array, call.inputs)],
                    "constants": [*call.constants],
                    "workgroups": call.grid and [*call.grid.counts],
                    "aliased": call.aliased and [*call.aliased],
                    "runs_backwards": call.runs_backwards,
                    "vscale": call.vscale,
                }
                for call in self.calls
            ],
        }


class Coverage(NamedTuple):
    """How much of the function, in both modules together, the compared inputs exercised."""

    ops: int
    ops_run: int
    outcomes: int
    """Of its comparisons, clamps, loops and narrowing casts. Not all of them need be possible."""
    outcomes_seen: int

    def __str__(self) -> str:
        text = f"covered {self.ops_run} of {counted(self.ops, 'op')}"
        if not self.outcomes:
            return text
        return f"{text}, and {self.outcomes_seen} of {self.outcomes} outcomes of their decisions"


@dataclass
class Verdict:
    function: str
    location: Location
    """Where the function is in the first module."""
    inputs: int = 0
    """How many inputs were compared. If the function differs, it does so on the last."""
    elements: int = 0
    """How many defined elements were compared."""
    counterexample: Counterexample | None = None
    doubt: str = ""
    """Why a check that found no difference still shows too little."""
    notes: list[str] = field(default_factory=list)
    """What else bears on the outcome, such as the use of a tolerance."""
    coverage: Coverage | None = None
    before_error: RunError | None = None
    """What stopped the first module, if it ran to its end on no input."""

    @property
    def outcome(self) -> Outcome:
        if self.counterexample:
            return "differs"
        return "inconclusive" if self.doubt or not self.elements else "agrees"

    @property
    def reason(self) -> str:
        """One line on why the outcome is not `agrees`, or else nothing."""
        if self.counterexample:
            return self.counterexample.difference.message
        return self.doubt or ("" if self.elements else "it gave no defined number to compare")

    @property
    def headline(self) -> str:
        if self.counterexample:
            return f"differs on input {self.inputs}" if self.counterexample.calls else "differs"
        if not self.elements:
            return self.outcome
        counts = f"{counted(self.inputs, 'input')}, {counted(self.elements, 'element')}"
        return f"{self.outcome} ({counts} compared)"

    def __str__(self) -> str:
        if self.counterexample:
            details = [*self.counterexample.lines(), *self.notes]
        else:
            details = [self.reason, *self.notes, str(self.coverage or "")]
        return "\n  ".join([f"@{self.function}: {self.headline}", *filter(None, details)])

    def to_json(self) -> dict[str, Any]:
        return {
            "function": self.function,
            **_location_to_json(self.location),
            "outcome": self.outcome,
            "reason": self.reason,
            "inputs": self.inputs,
            "elements": self.elements,
            "notes": self.notes,
            "coverage": self.coverage and self.coverage._asdict(),
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }


def worst(verdicts: Iterable[Verdict]) -> Outcome:
    """The outcome of a whole check. With no verdict at all, nothing was compared."""
    outcomes = {verdict.outcome for verdict in verdicts}
    if "differs" in outcomes:
        return "differs"
    return "agrees" if outcomes == {"agrees"} else "inconclusive"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def format_element(tensor: Tensor, position: tuple[int, ...]) -> str:
    return "undefined" if tensor.mask[position] else str(tensor.data[position])


def _format_array(array: Array) -> str:
    return format_value(Tensor(array), format_dtype(array.dtype), _ELEMENTS_SHOWN)


def _binding_count(call: Call) -> int:
    return min(max((use.number + 1 for use in call.binding_uses), default=0), len(call.inputs))


def _source_line(op: Operation) -> str:
    line = op.location.excerpt().partition("\n")[0].strip()
    return line if len(line) <= _LONGEST_EXCERPT else f"{line[:_LONGEST_EXCERPT]}..."


def _cite(op: Operation, role: str) -> list[str]:
    line = _source_line(op)
    return [f"{op.location}: {role} '{op.name}'", *([f"  {line}"] if line else [])]


def _location_to_json(location: Location) -> dict[str, Any]:
    line, column = location.line_and_column
    return {"file": location.file, "line": line, "column": column}


def _op_to_json(op: Operation) -> dict[str, Any]:
    return {"op": op.name, **_location_to_json(op.location), "source": _source_line(op)}
