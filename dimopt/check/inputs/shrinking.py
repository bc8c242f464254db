"""Makes an input that shows a difference as small as it can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.space import InputSpace
from dimopt.check.inputs.variables import Numbers, Trial
from dimopt.check.run.calls import Call

_MOST_CANDIDATES = 120
_ATTEMPTS = 6


def shrink_sizes(
    search: InputSearch, trial: Trial, differs: Callable[[Call], bool], has_work: Callable[[], bool]
) -> Trial:
    """Greedy: takes any smaller input that still differs, until none does or the work is spent."""
    left = _MOST_CANDIDATES
    while spec := trial.spec:
        for numbers in _smaller(search.space, spec.numbers):
            if (left := left - 1) < 0 or not has_work():
                return trial
            candidate = search.settle(spec._replace(numbers=numbers), _ATTEMPTS)
            if not candidate or not candidate.spec:
                continue
            if _weight(candidate.spec.numbers) < _weight(spec.numbers) and differs(candidate.call):
                trial = candidate
                break
        else:
            break
    return trial


def shorten_history(call: Call, differs: Callable[[Call], bool]) -> Call:
    """Leaves out each earlier call without which the difference stays."""
    for position in reversed(range(len(call.history) - 1)):
        history = call.history
        shorter = history[position].previous
        for later in history[position + 1 :]:
            shorter = replace(later, previous=shorter)
        if shorter and differs(shorter):
            call = shorter
    return call


def _weight(numbers: Numbers) -> int:
    return sum(map(abs, numbers.values()))


def _smaller(space: InputSpace, numbers: Numbers) -> Iterator[Numbers]:
    """Boldest first. An axis stops at 1, since an empty input shows less than a small one."""
    leaders = sorted(space.groups, key=lambda leader: -abs(numbers[leader]))
    seen = [numbers]
    for share in (0, 2, 3, 4):
        for leader in leaders:
            old = numbers[leader]
            size = max(min(abs(old) * share // 4, abs(old) - space.step(leader)), 1)
            moved = space.moved(numbers, leader, size if old > 0 else -size)
            if abs(moved[leader]) < abs(old) and moved not in seen:
                seen.append(moved)
                yield moved
