"""Names the cause when a file cannot be read because of what was copied along with the IR."""

from __future__ import annotations

import re

from dimopt.ir.diagnostics import DimoptError, Location, Source

_FENCE = r"(?m)^[ \t]*(```|~~~)"

# Each pattern is tried on the line at which reading failed.
_CAUSES = {
    r"([^\t]*\t){0,2}\[?(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d": (
        "this line starts with a timestamp, as in a CI log; remove it from every line"
    ),
    r"\S+:\d+(:\d+)?: (error|warning|remark|note): ": (
        "this line is a diagnostic from another run, and not IR; remove it and the excerpt below it"
    ),
    r"[ \t]*\$ \S": "this line is a shell command, and not IR; remove it",
    r'> +[\w%#!"]': "this line is quoted with '>', as in Markdown or an email; remove the marks",
    r'[^"/]*[\u201c\u201d]': "this line has curly quotes; replace them with straight ones",
}


def pasting_error(source: Source, failure: Location) -> DimoptError | None:
    """A better error than the reader's, if the text shows that it was pasted from elsewhere."""
    if fence := re.search(_FENCE, source.text):
        return DimoptError(
            Location.at_offset(source, fence.start(1)),
            "this is a Markdown code fence; keep only the IR between the fences",
        )
    line = failure.excerpt().partition("\n")[0]
    causes = (cause for pattern, cause in _CAUSES.items() if re.match(pattern, line))
    return DimoptError(failure, cause) if (cause := next(causes, None)) else None
