"""Compares all that a caller can see of one call in two modules."""

from __future__ import annotations

from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from dimopt.check.compare.refinement import (
    form_difference,
    outside_tolerance,
    unequal_outputs,
    value_difference,
)
from dimopt.check.program import is_mutable
from dimopt.check.run.calls import Call
from dimopt.check.run.runner import Execution, Runner, SignatureMismatch
from dimopt.check.verdicts import Difference, counted
from dimopt.interp import BrokenAssumption, FailedAssertion, RunError, Trap
from dimopt.ir import AssertLike

if TYPE_CHECKING:
    from dimopt.check.compare.rounding import RoundingJudge

Allowance = Literal["tolerance", "rounding", "approximate"]


class Comparison(NamedTuple):
    difference: Difference | None = None
    allowance: Allowance | None = None
    """Why elements with other bits were accepted. It is `approximate` if no run in f64 could be
    made to confirm that they are only rounded differently."""


class Comparator:
    def __init__(self, before: Runner, after: Runner) -> None:
        self.before, self.after = before, after
        self._judge: RoundingJudge | None = None

    @property
    def steps(self) -> int:
        return self.before.steps + self.after.steps + (self._judge.steps if self._judge else 0)

    @np.errstate(all="ignore")
    def compare(self, call: Call) -> Comparison:
        """The first module must end or fail an assertion on `call`, and the second end or trap."""
        old, new = self.before.execution(call), self.after.execution(call)
        if old.error or new.error:
            return Comparison(self._failure_difference(call, old.error, new.error))
        if fact := old.wrong_fact or new.wrong_fact:
            return Comparison(Difference("fact", fact))
        if found := self._form_difference(call, old, new):
            return Comparison(found)
        comparison = self._compare_values(call, old, new)
        if comparison.difference and call.runs_backwards:
            forwards = self.before.run(replace(call, runs_backwards=False))
            if forwards.error or unequal_outputs(forwards.outputs, old.outputs):
                return Comparison()  # The first module has a race of its own.
        return comparison

    def _failure_difference(
        self, call: Call, old: RunError | None, new: RunError | None
    ) -> Difference | None:
        if isinstance(new, SignatureMismatch):
            return Difference("signature", f"after, {new.reason}")
        if old is None:
            assert new
            verb = "fails an assertion" if isinstance(new, FailedAssertion) else "traps"
            return Difference("trap", f"it {verb} only after: {format_error(new)}")
        if isinstance(new, FailedAssertion | BrokenAssumption):
            return None
        if isinstance(new, Trap) and old.op:
            # An op that the same inputs break may have moved ahead of the assertion.
            kept = (
                op for op in self.after.program.reached(call.function) if isinstance(op, AssertLike)
            )
            if any({*op.attributes.values()} == {*old.op.attributes.values()} for op in kept):
                return None
        return Difference("assertion", f"it fails an assertion only before: {format_error(old)}")

    def _form_difference(self, call: Call, old: Execution, new: Execution) -> Difference | None:
        counts = [sum(name.startswith("result") for name in run.outputs) for run in (old, new)]
        if counts[0] != counts[1]:
            message = f"it has {counted(counts[0], 'result')} before and {counts[1]} after"
            return Difference("signature", message)
        if found := _printed_difference(old.printed, new.printed):
            return found
        for name, contents in old.outputs.items():
            if self._is_comparable(call, name):
                if name not in new.outputs:
                    verb = "is public" if name.startswith("global") else "is written"
                    return Difference("memory", f"{name} {verb} only before", name)
                if found := form_difference(name, contents, new.outputs[name]):
                    return found
        for name, state in old.memory.items():
            if (changed := new.memory.get(name, state)) != state:
                return Difference("memory", f"{name} {state} before and {changed} after", name)
        return None

    def _is_comparable(self, call: Call, output: str) -> bool:
        """Not if a lowering has given the global or the storage another form."""
        kind, _, name = output.partition(" ")
        old, new = self.before.program, self.after.program
        if kind == "global":
            first, second = old.globals[name[1:]], new.globals.get(name[1:])
            if second is None:
                return is_mutable(first) and not any(at.startswith(name[1:]) for at in new.globals)
            return first.attributes.get("type") is second.attributes.get("type")
        if kind in ("storage", "argument"):
            types = [
                each.entries[call.function].function_type.inputs[int(name) :][:1]
                for each in (old, new)
            ]
            return types[0] == types[1] or output in self.after.execution(call).outputs
        return True

    def _compare_values(self, call: Call, old: Execution, new: Execution) -> Comparison:
        unequal = unequal_outputs(old.outputs, new.outputs)
        if not unequal:
            return Comparison()
        doubts = outside_tolerance(unequal, old.outputs, new.outputs, self.before.options.tolerance)
        if not doubts:
            return Comparison(None, "tolerance")
        wrong, in_f64 = self._rounding_judge().judge(call, doubts)
        if not wrong:
            return Comparison(None, "rounding" if in_f64 else "approximate")
        name, mask = next(iter(wrong.items()))
        if in_f64 and not (mask & doubts.get(name, False)).any():
            found = value_difference(name, in_f64[0].outputs[name], in_f64[1].outputs[name], mask)
            return Comparison(replace(found, message=f"computed in f64, {found.message}"))
        return Comparison(
            value_difference(name, old.outputs[name], new.outputs[name], mask & doubts[name])
        )

    def _rounding_judge(self) -> RoundingJudge:
        from dimopt.check.compare.rounding import RoundingJudge

        self._judge = self._judge or RoundingJudge(self.before, self.after)
        return self._judge


def format_error(error: RunError) -> str:
    message = error.diagnostic.message
    return f"{error.diagnostic.location}: {message}" if error.op else message


def _printed_difference(before: str, after: str) -> Difference | None:
    for number, lines in enumerate(zip_longest(before.splitlines(True), after.splitlines(True)), 1):
        if lines[0] != lines[1]:
            old, new = ("missing" if line is None else repr(line[:200]) for line in lines)
            return Difference("printed", f"printed line {number} is {old} before and {new} after")
    return None
