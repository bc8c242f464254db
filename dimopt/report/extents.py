"""Pictures of how passes cut an extent up, drawn from the fields of their remarks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

_MOST_PARTS = 64


class Part(NamedTuple):
    kind: Literal["whole", "static", "padding", "more"]
    length: int
    label: str


class Extent(NamedTuple):
    """A bar of parts, for an example if the extent is dynamic."""

    name: str
    caption: str
    parts: tuple[Part, ...]


def draw_extent(details: Mapping[str, Any]) -> Extent | None:
    """None if the remark is not about blocking, padding, versions or tiles."""
    name = str(details.get("size", ""))
    if name and "factor" in details and details["min"] != details["max"]:
        return _blocks(name, details["factor"], details["max"])
    if name and details.get("buckets"):
        return _buckets(name, details["buckets"])
    if name and details.get("multiple", 0) > 1:
        return _padding(name, details["multiple"])
    if details.get("tiles") and "dimension" in details:
        return _tiles(f"loop {details['dimension']}", details["tiles"], details.get("extent"))
    return None


def _repeated(size: int, count: int) -> list[Part]:
    shown = count if count <= _MOST_PARTS else _MOST_PARTS // 8
    more = [Part("more", size * shown, f"{count - shown} more")] if shown < count else []
    return [Part("static", size, str(size))] * shown + more


def _blocks(name: str, factor: int, most: int) -> Extent:
    if factor == 1:
        return Extent(name, "left whole", (Part("whole", 1, name),))
    count = max(min(most // factor, 8), 1)
    return Extent(
        name, f"blocks of {factor}, here for {count * factor}", (*_repeated(factor, count),)
    )


def _padding(name: str, multiple: int) -> Extent:
    real = max(multiple * 3 // 8, 1)
    last = [
        Part("static", real, str(real)),
        Part("padding", multiple - real, f"+{multiple - real}"),
    ]
    caption = f"padded to a multiple of {multiple}, here for {3 * multiple + real}"
    return Extent(name, caption, (*_repeated(multiple, 3), *last))


def _buckets(name: str, sizes: Sequence[int]) -> Extent:
    parts = [Part("static", high - low, str(high)) for low, high in pairwise([0, *sorted(sizes)])]
    general = Part("whole", max(max(sizes) // 4, 1), "other sizes")
    return Extent(name, "static versions for these sizes", (*parts, general))


def _tiles(name: str, tiles: Sequence[int], extent: int | None) -> Extent:
    total = rest = 2 * tiles[0] + sum(tiles) if extent is None else extent
    parts = []
    for tile in tiles:
        count, rest = divmod(rest, tile)
        parts += _repeated(tile, count)
    listed = ", ".join(map(str, tiles))
    caption = f"tiles of {listed}" + (f", here for {total}" if extent is None else f" over {total}")
    return Extent(name, caption, tuple(parts))
