"""`--verify-diagnostics`: matches diagnostics against a file's `expected-...` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.ir import Diagnostic, DimoptError, Location, Source

_EXPECTED = re.compile(
    r"expected-(error|warning|remark|note)(-re)? *"
    r"(?:@([-+]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}"
)


class _Expectation(NamedTuple):
    severity: str
    line: int
    text: str
    pattern: re.Pattern[str]
    location: Location


def _expectations(source: Source) -> Iterator[_Expectation]:
    found = {}
    for match in _EXPECTED.finditer(source.text):
        found[source.line_and_column(match.start())[0]] = match
    for own_line, match in found.items():
        severity, is_regex, place, text = match.groups()
        location, line = Location.at_offset(source, match.start()), own_line
        if place in ("above", "below"):
            while line in found:
                line += 1 if place == "below" else -1
        elif place:
            line = 0 if place == "unknown" else line + int(place)
        pieces = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
        try:
            pattern = re.compile(
                "".join(f"(?:{p})" if n % 2 else re.escape(p) for n, p in enumerate(pieces))
            )
        except re.error as problem:
            raise DimoptError(location, f"invalid regex: {problem}") from None
        yield _Expectation(severity, line, text, pattern, location)


def unmet_expectations(source: Source, emitted: Sequence[Diagnostic]) -> list[Diagnostic]:
    """An error for each diagnostic that was not expected, and for each that did not come."""
    expectations = list(_expectations(source))
    met: set[_Expectation] = set()
    errors = []
    for diagnostic in (each for main in emitted for each in (main, *main.notes)):
        place = diagnostic.severity, diagnostic.location.line
        matching = {
            each
            for each in expectations
            if (each.severity, each.line) == place and each.pattern.search(diagnostic.message)
        }
        met |= matching
        if not matching:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            errors.append(Diagnostic("error", diagnostic.location, message))
    return errors + [
        Diagnostic(
            "error", each.location, f'expected {each.severity} "{each.text}" was not produced'
        )
        for each in expectations
        if each not in met
    ]
