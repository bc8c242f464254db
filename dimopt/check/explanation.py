"""Turns the first input that shows a difference into a counterexample that is easy to act on."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dimopt.check.changes import Changes
from dimopt.check.compare.comparator import Comparator
from dimopt.check.compare.refinement import distance, last_place
from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.shrinking import shorten_history, shrink_sizes
from dimopt.check.inputs.variables import Trial
from dimopt.check.options import Effort
from dimopt.check.run.calls import Call
from dimopt.check.run.numerics import holds_floats, in_f64
from dimopt.check.verdicts import Counterexample, Difference
from dimopt.interp import Trap

_SMALL_ERROR = 1e-3
_LEAST_WORK = 10_000


class ErrorSizes(NamedTuple):
    """The largest errors among some floats, in each of the measures that a tolerance takes."""

    absolute: float
    relative: float
    ulp: float

    @staticmethod
    @np.errstate(all="ignore")
    def of(difference: Difference) -> ErrorSizes | None:
        """None unless it is a difference of floats."""
        old, new, wrong = difference.before, difference.after, difference.wrong
        if old is None or new is None or wrong is None or not holds_floats(old):
            return None
        errors = np.where(new.mask, np.inf, distance(old.data, new.data))[wrong]
        numbers = old.data[wrong]
        measures = (errors / each for each in (1, np.abs(in_f64(numbers)), last_place(numbers)))
        return ErrorSizes(*(float(np.fmax.reduce(each, initial=0)) for each in measures))

    @property
    def may_be_deliberate(self) -> bool:
        """Whether it looks like an approximation, whose worst case the user will want to know."""
        return 0 < min(self.absolute, self.relative) < _SMALL_ERROR

    def __str__(self) -> str:
        return (
            f"{self.absolute:.3g} (--atol), {self.relative:.3g} (--rtol) or {self.ulp:.3g} (--ulp)"
        )


def explain(
    trial: Trial,
    difference: Difference,
    comparator: Comparator,
    changes: Changes,
    search: InputSearch | None,
    limits: Effort,
) -> Counterexample:
    """Shrinks the input if there is a `search`, drops needless calls, and finds the op at fault."""
    from dimopt.check.compare.culprit import find_culprit

    found = {trial.call: difference}

    def differs(call: Call) -> bool:
        old, new = (each.execution(call, limits) for each in (comparator.before, comparator.after))
        has_run = not old.error and (not new.error or isinstance(new.error, Trap))
        if has_run and (smaller := comparator.compare(call).difference):
            found[call] = smaller
        return call in found

    def budget() -> Callable[[], bool]:
        last_step = comparator.steps + max(limits.work // 2, _LEAST_WORK)
        return lambda: comparator.steps < last_step

    if search and difference.kind != "assertion":
        trial = shrink_sizes(search, trial, differs, budget())
    call = shorten_history(trial.call, differs, budget())
    return Counterexample(
        found[call], call.history, find_culprit(comparator, call, found[call], changes)
    )
