"""Writes files without losing any: a replacement is atomic, and a new file takes a free name."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

_PIECES_AT_ONCE = 1 << 12
_CHARACTERS_AT_ONCE = 1 << 20


def write_file(path: str, *chunks: bytes | memoryview) -> None:
    """Replaces the file at once or not at all. `-` is standard output."""
    _write_chunks(path, chunks)


def write_text(path: str, pieces: Sequence[str]) -> None:
    """As `write_file`, in UTF-8. The text is never in memory as a whole."""
    _write_chunks(path, (part.encode("utf-8", "surrogateescape") for part in _evened(pieces)))


def _evened(pieces: Sequence[str]) -> Iterator[str]:
    """The same text, with short pieces joined and long ones cut."""
    for first in range(0, len(pieces), _PIECES_AT_ONCE):
        batch = pieces[first : first + _PIECES_AT_ONCE]
        is_short = sum(map(len, batch)) <= _CHARACTERS_AT_ONCE
        for text in ["".join(batch)] if is_short else batch:
            for start in range(0, len(text), _CHARACTERS_AT_ONCE):
                yield text[start : start + _CHARACTERS_AT_ONCE]


def _write_chunks(path: str, chunks: Iterable[bytes | memoryview]) -> None:
    if path == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    mode = os.stat(path).st_mode if os.path.exists(path) else None
    if mode is not None and not stat.S_ISREG(mode):  # A device or a pipe cannot be replaced.
        with open(path, "wb") as file:
            file.writelines(chunks)
        return
    if mode is not None:
        os.close(os.open(path, os.O_WRONLY))  # A rename would ignore that the file is read-only.
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".dimopt-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            file.writelines(chunks)
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def new_folder(parent: str, name: str) -> str:
    """Makes an empty folder in `parent`, named `name`, or else `name-2`, `name-3` and so on."""
    return _claim(parent, name, os.mkdir)


def new_file(parent: str, name: str, content: bytes) -> str:
    """Writes a file in `parent`, numbered as by `new_folder` if the name is taken."""

    def create(path: str) -> None:
        with open(path, "xb") as file:
            file.write(content)

    return _claim(parent, name, create)


def _claim(parent: str, name: str, create: Callable[[str], None]) -> str:
    """Returns the first path that `create` finds free. A link counts as taken, even a dead one."""
    os.makedirs(parent or os.curdir, exist_ok=True)
    stem, suffix = os.path.splitext(name)
    numbers = count(2)
    while True:
        path = os.path.join(parent, name)
        try:
            create(path)
        except FileExistsError:
            name = f"{stem}-{next(numbers)}{suffix}"
        else:
            return path
