"""Draws times before and after as an SVG bar chart that reads on a light or a dark page."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

_LEFT, _WIDTH, _ROW = 90, 400, 44
_COLOURS = {"as exported": "#9aa4b0", "after dimopt": "#2f81f7"}


def bar_chart(title: str, rows: Mapping[str, tuple[float, float]]) -> str:
    """Each row has a label, and the milliseconds before and after."""
    scale, height = _WIDTH / max(map(max, rows.values())), 60 + _ROW * len(rows)
    parts = [f'<text x="0" y="16" font-weight="bold">{escape(title)}</text>']
    for number, (name, colour) in enumerate(_COLOURS.items()):
        x = _LEFT + 120 * number
        parts.append(f'<rect x="{x}" y="29" width="12" height="12" fill="{colour}"/>')
        parts.append(f'<text x="{x + 17}" y="40">{name}</text>')
    for number, (label, (before, after)) in enumerate(rows.items()):
        top = 54 + _ROW * number
        parts.append(
            f'<text x="{_LEFT - 8}" y="{top + 22}" text-anchor="end">{escape(label)}</text>'
        )
        notes = f"{before:.0f} ms", f"{after:.0f} ms, {before / after:.1f}x as fast"
        for y, time, colour, note in zip(
            (top, top + 18), (before, after), _COLOURS.values(), notes, strict=True
        ):
            width = round(time * scale)
            parts.append(f'<rect x="{_LEFT}" y="{y}" width="{width}" height="16" fill="{colour}"/>')
            parts.append(f'<text x="{_LEFT + width + 6}" y="{y + 13}">{note}</text>')
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + 130}" height="{height}" '
        'font-family="sans-serif" font-size="13" fill="#768390">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
