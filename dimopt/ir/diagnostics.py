"""Source text, places in it, and messages about those places."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

if TYPE_CHECKING:
    from dimopt.ir.attributes import LocationAttr

Severity = Literal["error", "warning", "remark", "note"]

_EXCERPT_WIDTH = 240


class Source:
    """A file, or one chunk of a split file that starts at `first_line`."""

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name = name
        self.text = text
        self.first_line = first_line

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._line_starts, offset) - 1
        return self.first_line + row, offset - self._line_starts[row] + 1

    def excerpt(self, offset: int) -> str:
        """The line at `offset` above a caret. A very long line is cut to the part around it."""
        start = max(self.text.rfind("\n", 0, offset) + 1, offset - _EXCERPT_WIDTH // 2)
        line = self.text[start : start + _EXCERPT_WIDTH].partition("\n")[0]
        indent = re.sub(r"[^\t]", " ", line[: offset - start])
        return f"{line}\n{indent}^"


class Place(NamedTuple):
    """A source, and how to turn a position (a token's index) into an offset in its text."""

    source: Source
    offset_of: Callable[[int], int]


class Location:
    """Where an op was read. Its line is worked out only when something asks."""

    __slots__ = ("place", "position", "written")

    def __init__(self, place: Place | None, position: int) -> None:
        self.place = place
        self.position = position
        self.written: LocationAttr | None = None  # An explicit `loc(...)`.

    @classmethod
    def at_offset(cls, source: Source, offset: int) -> Self:
        return cls(Place(source, int), offset)

    @property
    def file(self) -> str:
        return self.place.source.name if self.place else "<unknown>"

    @property
    def line_and_column(self) -> tuple[int, int]:
        if not self.place:
            return 0, 0
        return self.place.source.line_and_column(self.place.offset_of(self.position))

    @property
    def line(self) -> int:
        return self.line_and_column[0]

    @property
    def column(self) -> int:
        return self.line_and_column[1]

    def excerpt(self) -> str:
        return self.place.source.excerpt(self.place.offset_of(self.position)) if self.place else ""

    def __str__(self) -> str:
        line, column = self.line_and_column
        return f"{self.file}:{line}:{column}"

    def __repr__(self) -> str:
        return f"<{self}>"


NOWHERE = Location(None, 0)


class Diagnostic(NamedTuple):
    """A message about a place in the input."""

    severity: Severity
    location: Location
    message: str
    notes: Sequence[Diagnostic] = ()
    is_fatal: bool = True
    """False for an error that is only an answer, as when a query of bounds gives "unknown"."""
    shows_source: bool = True

    @property
    def fails_the_run(self) -> bool:
        return self.severity == "error" and self.is_fatal

    def with_note(self, location: Location, message: str) -> Diagnostic:
        return self._replace(notes=(*self.notes, Diagnostic("note", location, message)))

    def __str__(self) -> str:
        excerpt = self.location.excerpt() if self.shows_source else ""
        lines = [f"{self.location}: {self.severity}: {self.message}", excerpt]
        return "\n".join([*filter(None, lines), *map(str, self.notes)])


class DimoptError(Exception):
    """A fault in the input, with its place. Its text is what the commands print."""

    def __init__(self, location: Location, message: str) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", location, message)
        self.further: list[Diagnostic] = []
        """Other faults that were found at the same time, as in other functions."""

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [self.diagnostic, *self.further]

    def with_further(self, errors: Iterable[DimoptError]) -> Self:
        self.further += [diagnostic for error in errors for diagnostic in error.diagnostics]
        return self

    def with_note(self, location: Location, message: str) -> Self:
        self.diagnostic = self.diagnostic.with_note(location, message)
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class UsageError(ValueError):
    """A fault in the request rather than in the IR: a pass, an option or a flag."""


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """`; did you mean 'x'?` for the nearest known name, or nothing if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:100], list(known), n=1, cutoff=cutoff)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
