"""Chooses the dumps that are checked in one go, for a program that is slow to run."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from dimopt.check.dumps.logs import Dump

_OP_NAME = re.compile(r'^ *(?:%[^=\n]*= )?"?(\w+\.[\w.]+)', re.MULTILINE)
_FUNCTION_NAME = re.compile(r'^ *[\w.]*func (?:\w+ )?(@[^\s(]+)|sym_name = ("[^"]*")', re.MULTILINE)


class Batches:
    """A batch is a run of dumps of one op, so its last dump holds what all its passes did.

    It ends with a pass that brings in a new kind of op, so that each lowering gets its own run. If
    a batch does not agree, shorter ones are tried until the pass at fault stands alone.
    """

    def __init__(self, dumps: Sequence[Dump]) -> None:
        self._dumps = dumps
        self._failed = -1
        """The end of the last batch that did not agree."""
        self._is_bisecting = False

    @cached_property
    def _is_last(self) -> list[bool]:
        subjects = [*map(_subject, self._dumps), None]
        seen: set[str] = set()
        ends = []
        for at, dump in enumerate(self._dumps):
            names = {*_OP_NAME.findall(dump.source.text)}
            ends.append(not names <= seen or subjects[at] != subjects[at + 1])
            seen |= names
        return ends

    def end(self, start: int) -> int:
        """The position of the last dump in the batch that begins at `start`."""
        if start > self._failed:
            self._is_bisecting = False
            return self._is_last.index(True, start)
        # The lowering at its end is the likeliest cause, so that alone is left out first.
        return (start + self._failed) // 2 if self._is_bisecting else max(start, self._failed - 1)

    def fail(self, end: int) -> None:
        self._is_bisecting = end < self._failed
        self._failed = end


def _subject(dump: Dump) -> object:
    """Equal for two dumps of the same op. Modules with no name go by their functions."""
    return (
        dump.is_function,
        dump.is_module,
        dump.symbol,
        {*_FUNCTION_NAME.findall(dump.source.text)},
    )
