"""Delta debugging: the one loop by which the reducer, the checker and the fuzzers shrink things."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")

Tester = Callable[[Iterable[S | None]], tuple[int, S] | None]
"""Gives the first candidate that still shows the fault, with its position. It skips each None,
and may take candidates ahead of the one that it gives, so as to test several at once."""


def one_by_one(fails: Callable[[S], object]) -> Tester[S]:
    return lambda candidates: next(
        ((at, each) for at, each in enumerate(candidates) if each is not None and fails(each)), None
    )


def minimize(
    state: S, count: Callable[[S], int], without: Callable[[S, slice], S | None], tester: Tester[S]
) -> S:
    """Takes away as many parts of `state` as the fault allows, in ever shorter runs.

    `count(state)` says how many parts there are. `without(state, run)` gives a candidate in which
    that run of them is gone or simpler, or None if there is none. Runs are tried from the end, so
    that a success leaves the positions of the untried parts as they were.
    """
    width = count(state)
    while width:
        end = count(state)
        while end:
            runs = [slice(max(stop - width, 0), stop) for stop in range(end, 0, -width)]
            found = tester(without(state, run) for run in runs)
            if found is None:
                break
            state = found[1]
            end = min(runs[found[0]].start, count(state))
        width = min(-(-width // 2), count(state)) if width > 1 else 0
    return state


def minimize_list(items: Sequence[T], fails: Callable[[list[T]], object]) -> list[T]:
    """A short sublist of `items` that still `fails`."""
    return minimize(
        list(items), len, lambda kept, run: kept[: run.start] + kept[run.stop :], one_by_one(fails)
    )
