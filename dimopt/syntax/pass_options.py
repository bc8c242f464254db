"""A pass's options as text, like `factor=4 sizes={1, 2} verbose`."""

from __future__ import annotations

import re

ENCLOSED = r"""\"[^"]*"|'[^']*'|\{[^{}]*\}"""
"""A value, or a part of one, that may hold spaces."""

_SETTING = rf"([^\s=]+)(?:=((?:{ENCLOSED}|\S)*))?"


def split_options(text: str) -> list[tuple[str, str | None]]:
    """Each name with its value as written, or with None if it stands alone."""
    return [(setting[1], setting[2]) for setting in re.finditer(_SETTING, text)]


def unenclosed(value: str) -> str:
    return value[1:-1] if value[:1] in ('"', "'", "{") else value
