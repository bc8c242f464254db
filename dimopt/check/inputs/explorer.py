"""Decides which input of a function is tried next, and when there have been enough."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from dimopt.check.inputs.data import Style
from dimopt.check.inputs.guidance import Guidance, Urgency
from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.states import States
from dimopt.check.inputs.variables import Trial
from dimopt.check.options import Effort
from dimopt.interp import LimitError, Trap

_MOST_MISSES = 3
_PLENTY = 3 * len(Style)


class Feedback(Protocol):
    """How the check stands after the inputs that it has been given."""

    @property
    def steps(self) -> int: ...
    @property
    def has_compared_anything(self) -> bool: ...
    @property
    def has_missed_code(self) -> bool: ...


class Explorer:
    """The first few inputs are random. Then come those that changed code needs in order to run,
    more random ones, and last those for the remaining goals. Each kind has a budget of its own."""

    def __init__(self, search: InputSearch, guidance: Guidance, states: States) -> None:
        self.search = search
        self.guidance = guidance
        self._states = states

    def trials(self, earlier: Sequence[Trial], effort: Effort, check: Feedback) -> Iterator[Trial]:
        """`earlier` are inputs that are likely to be accepted, which take the first turns."""
        guidance, draws = self.guidance, self._draws(earlier)
        drawn, can_draw = 0, True
        spent = {"random": 0, "needed": 0, "optional": 0}
        while True:
            start = check.steps
            least = effort.least_inputs * (1 if check.has_compared_anything else 2)
            must_draw = can_draw and drawn < least
            reserve = effort.runs_per_goal * spent["random"] // max(drawn, 1)
            room = effort.guided_work - spent["needed"]
            if not must_draw and room > 0 and self._needs_goal(check, room > reserve):
                kind, trial = "needed", self._pursue(effort.guided_work // 4)
            elif must_draw or (can_draw and _may_draw(drawn, spent["random"], effort)):
                drawn += 1
                kind, (trial, can_draw) = "random", next(draws)
            elif spent["optional"] + reserve < effort.work and guidance.has_goal(Urgency.UNCHANGED):
                kind, trial = "optional", self._pursue(0)
            else:
                break
            yield from self.with_refused(trial)
            spent[kind] += check.steps - start
        guidance.was_cut_short |= spent["needed"] >= effort.guided_work

    def with_refused(self, trial: Trial | None) -> list[Trial]:
        """`trial`, and then the inputs that failed an assertion on the way to it."""
        refused, self.search.failing = self.search.failing, []
        return [*filter(None, [trial]), *refused]

    def _draws(self, earlier: Sequence[Trial]) -> Iterator[tuple[Trial | None, bool]]:
        """At each turn, an input if a new one is found, and whether to go on."""
        search, turn = self.search, 0
        for old in earlier:
            if search.accept(old):
                turn += 1
                yield old, True
        has_data = bool(search.inputs.data) or self._states.are_kept or search.settings.vary
        seen: set[frozenset[object]] = set()
        while True:
            trial = search.draw(turn, self._states.choose(turn))
            turn += 1
            if trial and trial.spec and not has_data:
                numbers: frozenset[object] = frozenset(trial.spec.numbers.items())
                trial = None if numbers in seen else trial
                seen.add(numbers)
            has_hope = bool(search.first) or (
                turn < _MOST_MISSES and isinstance(search.error, Trap)
            )
            yield trial, has_hope and (has_data or bool(search.space.variables))

    def _needs_goal(self, check: Feedback, is_cheap: bool) -> bool:
        if is_cheap and self.guidance.has_goal(Urgency.CONTROL_FLOW):
            return True
        return self.guidance.has_goal(Urgency.CHANGED) and check.has_missed_code

    def _pursue(self, steps: int) -> Trial | None:
        """`steps` is what one run may take, if that is more than usual."""
        search = self.search
        limits = search.limited_to(max(search.limits.max_steps, steps))
        if (spec := self.guidance.pursue_goal(limits)) is None:
            return None
        search.error = None
        trial = search.settle(spec, 1, limits)
        if trial is None and not isinstance(search.error, LimitError):  # Smaller would miss it.
            trial = search.settle(spec, limits.attempts // 12, limits)
        self.guidance.was_cut_short |= isinstance(search.error, LimitError)
        return trial


def _may_draw(drawn: int, spent: int, effort: Effort) -> bool:
    """Once each style of data has had a few turns, more inputs are worth only a little work."""
    return drawn < effort.inputs and spent < effort.work // (4 if drawn >= _PLENTY else 1)
