"""Follows the real elements of a padded tensor through reshapes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dimopt.analysis.shapes import Size
from dimopt.interfaces.padding import Layout, Padder


def merged(padder: Padder, segments: Iterable[Size]) -> Layout:
    """The layout of these axes collapsed. A segment with no tail joins the one ahead of it."""
    layout: list[Size] = []
    for segment in segments:
        if layout and (layout[-1] == 1 or not padder.grows(segment)):
            layout[-1] *= segment
        else:
            layout.append(segment)
    return tuple(layout) or (Size.of(1),)


def regrouped(padder: Padder, layout: Layout, sizes: Sequence[Size]) -> list[Layout] | None:
    """The layouts of axes of these sizes that together have `layout`, if there are any."""
    remaining, layouts = [*layout], []
    for size in sizes:
        own: list[Size] = []
        while size != 1:
            if not remaining:
                return None
            if (rest := size.divide_exactly(remaining[0])) is not None:
                own.append(remaining.pop(0))
                size = rest
            elif (minor := remaining[0].divide_exactly(size)) is None or padder.grows(minor):
                return None  # A prefix cannot be cut into rows that each have a tail.
            else:
                own.append(size)
                remaining[0], size = minor, Size.of(1)
        layouts.append(merged(padder, own))
    return layouts if all(segment == 1 for segment in remaining) else None
