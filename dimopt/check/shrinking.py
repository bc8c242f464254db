"""Makes an input that shows a difference as small as it can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from dimopt.check.search import Search, Trial
from dimopt.check.space import Numbers, Space

_MOST_CANDIDATES = 120
_ATTEMPTS = 6


def shrink(
    search: Search, trial: Trial, message: str, difference: Callable[[Trial], str | None]
) -> tuple[Trial, str]:
    """Greedy: takes any smaller input that still differs, until none does or the work is spent."""
    runner, left = search.runner, _MOST_CANDIDATES
    last_step = runner.steps + 4 * runner.effort.work
    while recipe := trial.recipe:
        for numbers in _smaller(search.space, recipe.numbers):
            if (left := left - 1) < 0 or runner.steps > last_step:
                return trial, message
            candidate = search.settle(recipe._replace(numbers=numbers), _ATTEMPTS)
            if not candidate or not candidate.recipe:
                continue
            is_smaller = _weight(candidate.recipe.numbers) < _weight(recipe.numbers)
            if is_smaller and (found := difference(candidate)):
                trial, message = candidate, found
                break
        else:
            break
    return trial, message


def _weight(numbers: Numbers) -> int:
    return sum(map(abs, numbers.values()))


def _smaller(space: Space, numbers: Numbers) -> Iterator[Numbers]:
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
