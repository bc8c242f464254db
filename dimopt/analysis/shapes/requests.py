"""The sizes that a user asks for, as in `sizes=s0:1,s1:1..256`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from dimopt.analysis.lattice import MAX_SIZE
from dimopt.analysis.shapes.dims import Dim
from dimopt.analysis.shapes.queries import Shapes

SizeRequest = dict[str, list[range]]
"""For each dim's name, the sizes in the order given. A single size is a range of one."""

_ITEM = re.compile(r"(?:(\w+):)?(\d{1,19})(?:\.\.(\d{1,19}))?", re.ASCII)


def parse_sizes(text: str) -> SizeRequest:
    """Reads `s0:1,s1:16,32,64..128`: after a name, any number of sizes and inclusive ranges.

    Raises a `ValueError` that says what is wrong.
    """
    request: SizeRequest = {}
    current: list[range] | None = None
    for item in text.split(",") if text.strip() else ():
        match = _ITEM.fullmatch(item.strip())
        if match is None or (match[1] is None and current is None):
            raise ValueError(f"expected NAME:SIZE, such as s0:4, but got '{item.strip()}'")
        name, low, high = match[1], int(match[2]), int(match[3] or match[2])
        if name in request:
            raise ValueError(f"{name} is given twice")
        if not low <= high <= MAX_SIZE:
            problem = "is an empty range" if low > high else "does not fit in an index"
            raise ValueError(f"'{item.strip()}' {problem}")
        if name or current is None:
            current = request[name] = []
        current.append(range(low, high + 1))
    return request


def format_sizes(request: SizeRequest) -> str:
    """The text that `parse_sizes` reads."""

    def item(sizes: range) -> str:
        return f"{sizes[0]}..{sizes[-1]}" if sizes[1:] else str(sizes[0])

    return ",".join(f"{name}:{','.join(map(item, ranges))}" for name, ranges in request.items())


def find_dims(shapes: Shapes, names: Iterable[str]) -> list[Dim]:
    """The dims of these names. An unknown name is a located error that lists the known ones."""
    known = {dim.name: dim for dim in shapes.dims}
    found = []
    for name in names:
        if name not in known:
            raise shapes.function.error(f"has no dim '{name}'; {_list_dims(shapes.dims)}")
        found.append(known[name])
    return found


def _list_dims(dims: Sequence[Dim]) -> str:
    if not dims:
        return "all the sizes of its arguments are static"
    return "it has " + ", ".join(f"{dim.name} ({dim.places[0]})" for dim in dims)
