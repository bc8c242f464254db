"""Flags that are kept in files: `--flagfile` as in IREE's tools, and `@file` as in LLVM's."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from dimopt.cli.common import read_source, with_two_dashes
from dimopt.ir import UsageError


def expand_flagfiles(words: Iterable[str], open_files: tuple[str, ...] = ()) -> Iterator[str]:
    """The words, with the flags of each `--flagfile` in its place."""
    rest = iter(words)
    for word in rest:
        name, has_value, path = word.partition("=")
        if name != "--flagfile":
            yield word
            continue
        if not (path := path if has_value else next(rest, "")):
            raise UsageError("--flagfile needs a file")
        if (real := os.path.realpath(path)) in open_files:
            raise UsageError(f"the flag file '{path}' includes itself")
        yield from expand_flagfiles(_flags_in(path), (*open_files, real))


def _flags_in(path: str) -> Iterator[str]:
    """One to a line. Quotes round a value are dropped, and `#` or `//` starts a comment line."""
    for number, line in enumerate(map(str.strip, read_source(path).text.split("\n")), 1):
        if not line or line.startswith(("#", "//")):
            continue
        if not line.startswith("--"):
            raise UsageError(f"{path}:{number}: expected a flag such as --input=VALUE")
        name, equals, value = line.partition("=")
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        yield f"{name}{equals}{value[1:-1] if is_quoted else value}"


def expand_response_files(words: Iterable[str], open_files: tuple[str, ...] = ()) -> Iterator[str]:
    """The words, with those of each `@file` in its place, split as a shell would split them.

    As in LLVM, a word that names no file stays as it is, since a symbol may start with `@`.
    """
    for word in words:
        if word[:1] != "@" or not os.path.isfile(path := word[1:]):
            yield word
            continue
        if (real := os.path.realpath(path)) in open_files:
            raise UsageError(f"the response file '{path}' includes itself")
        import shlex

        try:
            inner = shlex.split(read_source(path).text)
        except ValueError as problem:
            raise UsageError(f"{path}: {str(problem).lower()}") from None
        yield from expand_response_files(with_two_dashes(inner), (*open_files, real))
