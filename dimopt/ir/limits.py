"""How large an input's shape may be before it is refused."""

import sys

MAX_NESTING = 256
"""Of regions, and of types, attributes and affine expressions inside one another."""

MAX_BRACKETS = 4 * MAX_NESTING
"""Text with more open at once is refused before it is parsed, which scans it once for each."""

MAX_ELEMENT_WIDTH = 4096
"""Of the integers that a `dense` attribute stores as bytes, and that a program can be run on.
Two characters of text can stand for a wider one that takes megabytes, or minutes to divide."""

TOO_DEEP = f"nesting is deeper than the limit of {MAX_NESTING}"
REGIONS_TOO_DEEP = f"regions nest deeper than the limit of {MAX_NESTING}"

# Reading a level of regions takes about a dozen Python frames, and a pass may add its own.
_FRAMES_NEEDED = 40 * MAX_NESTING


def make_room_for_nesting() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_NEEDED))
