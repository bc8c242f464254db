"""What changed between two printed modules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal, NamedTuple

from dimopt.ir import Operation
from dimopt.report.listing import elide
from dimopt.syntax import PrintOptions, print_op

_VALUE_NAME = re.compile(r"%[\w$.#-]+")
_CONTEXT = 2
_WINDOW = 400
"""difflib can take quadratic time, so it is given this many lines at once."""
_MOST_ROWS = 600


class Row(NamedTuple):
    kind: Literal["same", "removed", "added", "gap"]
    text: str


class Diff(NamedTuple):
    removed: int
    added: int
    rows: Sequence[Row]
    is_cut: bool
    """Whether there are more rows than are shown."""


def printed_lines(module: Operation) -> list[str]:
    """With no weights, and no aliases, as a new one would renumber all the others."""
    options = PrintOptions(local_scope=True, most_elements=64, longest_resource=64)
    return [*map(elide, print_op(module, options).split("\n"))]


def diff(before: Sequence[str], after: Sequence[str]) -> Diff:
    """Lines that differ only in the names of values count as the same, unless that is all."""
    old, new = ([_VALUE_NAME.sub("%", line) for line in side] for side in (before, after))
    if old == new:
        old, new = [*before], [*after]
    rows = [*islice(_rows(before, after, old, new), _MOST_ROWS + 1)]
    removed, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    return Diff(removed.total(), added.total(), rows[:_MOST_ROWS], len(rows) > _MOST_ROWS)


def _rows(
    before: Sequence[str], after: Sequence[str], old: Sequence[str], new: Sequence[str]
) -> Iterator[Row]:
    same: list[str] = []
    is_first = True
    for tag, removed, added in _edits(old, new):
        if tag == "equal":
            same += after[added]
            continue
        head = 0 if is_first else _CONTEXT
        if len(same) > head + _CONTEXT:
            yield from (Row("same", line) for line in same[:head])
            yield Row("gap", f"{len(same) - head - _CONTEXT} unchanged lines")
            same = same[-_CONTEXT:]
        yield from (Row("same", line) for line in same)
        yield from (Row("removed", line) for line in before[removed])
        yield from (Row("added", line) for line in after[added])
        same, is_first = [], False
    yield from (Row("same", line) for line in same[: 0 if is_first else _CONTEXT])


def _edits(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, slice, slice]]:
    i = j = 0
    while i < len(old) or j < len(new):
        a, b = old[i : i + _WINDOW], new[j : j + _WINDOW]
        edits = (
            [("equal", 0, len(a), 0, len(b))]
            if a == b
            else SequenceMatcher(None, a, b).get_opcodes()
        )
        if _WINDOW in (len(a), len(b)):
            # Near the window's end, a line's partner may lie outside, so that part is done again.
            edits = [each for each in edits if max(each[1], each[3]) < _WINDOW // 2]
            edits = edits[:-1] if len(edits) > 1 and edits[-1][0] != "equal" else edits
        for tag, i1, i2, j1, j2 in edits:
            yield tag, slice(i + i1, i + i2), slice(j + j1, j + j2)
        i, j = i + edits[-1][2], j + edits[-1][4]
