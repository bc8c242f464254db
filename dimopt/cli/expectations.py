"""`--verify-diagnostics`: matches diagnostics against a file's `expected-...` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.ir import Diagnostic, DimoptError, Location, Source

_EXPECTED = re.compile(
    r"expected-(error|warning|remark|note)(-re)? *"
    r"(?:@([-+]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}[ \t]*$",
    re.MULTILINE,
)

# Upstream's regexes are POSIX's, which have these classes inside brackets.
_POSIX_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class _Expectation(NamedTuple):
    severity: str
    line: int
    text: str
    pattern: re.Pattern[str]
    location: Location


def _python_regex(posix: str) -> str:
    return re.sub(r"\[:(\w+):\]", lambda name: _POSIX_CLASSES.get(name[1], name[0]), posix)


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
                "".join(
                    f"(?:{_python_regex(p)})" if n % 2 else re.escape(p)
                    for n, p in enumerate(pieces)
                )
            )
        except re.error as problem:
            raise DimoptError(location, f"invalid regex: {problem}") from None
        yield _Expectation(severity, line, text, pattern, location)


def unmet_expectations(
    source: Source, emitted: Sequence[Diagnostic], only_expected: bool = False
) -> list[Diagnostic]:
    """An error for each diagnostic that was not expected, and for each that did not come.

    A diagnostic meets one expectation, though an expectation may be met many times.
    """
    expectations = list(_expectations(source))
    met: set[_Expectation] = set()
    errors = []
    for diagnostic in (each for main in emitted for each in (main, *main.notes)):
        severity, line = diagnostic.severity, diagnostic.location.line
        near = [e for e in expectations if e.line == line and e.pattern.search(diagnostic.message)]
        if matching := [each for each in near if each.severity == severity]:
            met.add(min(matching, key=met.__contains__))
        elif only_expected:
            continue
        elif near:
            message = f"'{severity}' diagnostic emitted when expecting a '{near[0].severity}'"
            errors.append(Diagnostic("error", near[0].location, message))
        else:
            message = f"unexpected {severity}: {diagnostic.message}"
            errors.append(Diagnostic("error", diagnostic.location, message))
    return errors + [
        Diagnostic(
            "error", each.location, f'expected {each.severity} "{each.text}" was not produced'
        )
        for each in expectations
        if each not in met
    ]
