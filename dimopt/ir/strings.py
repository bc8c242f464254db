"""MLIR's string literals. Bytes that are not UTF-8 are held as surrogate escapes."""

import re

BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_NEEDS_ESCAPE = re.compile(r'[^ -~]|["\\]')
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.?)", re.DOTALL)
_NAMED_ESCAPES = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}


def _escape(match: re.Match[str]) -> str:
    if match[0] == "\\":
        return "\\\\"
    return "".join(f"\\{byte:02X}" for byte in match[0].encode("utf-8", "surrogateescape"))


def _unescape(match: re.Match[bytes]) -> bytes:
    if len(match[1]) == 2:
        return bytes([int(match[1], 16)])
    if match[1] not in _NAMED_ESCAPES:
        raise ValueError("unknown escape in string literal")
    return _NAMED_ESCAPES[match[1]]


def quote(text: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def unquote(literal: str) -> str:
    """The text of a literal with its quotes. Raises ValueError for a bad escape."""
    if "\\" not in literal:
        return literal[1:-1]
    raw = literal[1:-1].encode("utf-8", "surrogateescape")
    return _ESCAPE.sub(_unescape, raw).decode("utf-8", "surrogateescape")


def bare_or_quoted(name: str) -> str:
    return name if BARE_NAME.fullmatch(name) else quote(name)
