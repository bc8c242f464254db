"""Makes an input that shows a difference as small as it can be."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.variables import Numbers, Trial
from dimopt.check.run.calls import Call
from dimopt.delta import Tester, minimize, minimize_list, one_by_one

_MOST_CANDIDATES = 120
_ATTEMPTS = 6


def shrink_sizes(
    search: InputSearch, trial: Trial, differs: Callable[[Call], bool], has_work: Callable[[], bool]
) -> Trial:
    """Cuts its numbers to 1, to a half, to three quarters or by a step, while work is left."""
    space = search.space
    leaders = [*space.groups]
    tried: list[Numbers] = []

    def smaller(quarters: int, base: Trial, run: slice) -> Trial | None:
        assert base.spec
        numbers = base.spec.numbers
        for leader in leaders[run]:
            # An axis stops at 1, since an empty input shows less than a small one.
            if (size := abs(old := numbers[leader])) > 1:
                size = max(min(size * quarters // 4, size - space.step(leader)), 1)
                numbers = space.moved(numbers, leader, size if old > 0 else -size)
        is_new = _weight(numbers) < _weight(base.spec.numbers) and numbers not in tried
        if not (is_new and len(tried) < _MOST_CANDIDATES and has_work()):
            return None
        tried.append(numbers)
        found = search.settle(base.spec._replace(numbers=numbers), _ATTEMPTS)
        is_smaller = (
            found and found.spec and _weight(found.spec.numbers) < _weight(base.spec.numbers)
        )
        return found if is_smaller else None

    tester: Tester[Trial] = one_by_one(lambda each: differs(each.call))
    previous = None
    while trial.spec and trial is not previous:
        previous = trial
        for quarters in (0, 2, 3, 4):
            trial = minimize(trial, lambda _: len(leaders), partial(smaller, quarters), tester)
    return trial


def shorten_history(
    call: Call, differs: Callable[[Call], bool], has_work: Callable[[], bool]
) -> Call:
    """Leaves out each earlier call without which the difference stays, while work is left."""
    shortest = call

    def differs_after(earlier: Sequence[Call]) -> bool:
        nonlocal shortest
        if not has_work():
            return False
        previous = None
        for each in earlier:
            previous = replace(each, previous=previous)
        if found := differs(shorter := replace(call, previous=previous)):
            shortest = shorter
        return found

    minimize_list(call.history[:-1], differs_after)
    return shortest


def _weight(numbers: Numbers) -> int:
    return sum(map(abs, numbers.values()))
