"""Splits text into words with one regex. A balanced `name<...>` is a single word."""

from __future__ import annotations

import re
from collections.abc import Iterator

END = ""
"""The word after the last one."""

STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
# The regex engine skips to one character several times as fast as it matches a set of them.
_LONG_HEX_STRING = r'"0x[0-9A-Fa-f]{256}[^"]*+(?<!\\)"'
_SUFFIX_ID = r"(?:[A-Za-z_$.-][\w$.-]*+|\d++)"
_BARE_ID = r"[A-Za-z_][\w$.]*+"

_OPENER = (
    r"(?:(?:tensor|memref|vector|complex|tuple|dense|dense_resource|sparse|array|strided"
    rf"|affine_map|affine_set|distinct\[\d+\])\s*+|[#!]{_SUFFIX_ID})<"
)
# What may hold a `<` or `>` that is not a bracket. In an integer set, that is any `>=` or `<=`.
_NOT_A_BRACKET = rf"{_LONG_HEX_STRING}|{STRING}|->|//[^\n]*+|(?<=\s)[<>]="
_INTEGER_SET = r"affine_set\s*+<(?:[^<>/]++|[<>]\s*+=|//[^\n]*+)*+>"


def _body(depth: int) -> str:
    nested = f"|<{_body(depth - 1)}" if depth else ""
    return rf'(?:[^<>"/-]++|{_NOT_A_BRACKET}|[/-]{nested})*+>'


_WORD = re.compile(
    r"\s*+(?://[^\n]*+\s*+)*+("
    rf"%{_SUFFIX_ID}(?:\#\d++)?+|[,=()\[\]}}]|::?|{_INTEGER_SET}|{_OPENER}(?:{_body(2)})?+"
    rf"|{_BARE_ID}|0x[0-9A-Fa-f]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?+)?+|{_LONG_HEX_STRING}|{STRING}"
    rf"|->|\{{-\#|\#-\}}|[#!^]{_SUFFIX_ID}|@(?:{_BARE_ID}|{STRING})|\S|\Z)",
    re.ASCII,
)


def is_left_open(word: str) -> bool:
    """Whether it is a `name<` whose `>` was not found."""
    return word[-1:] == "<" and len(word) > 1


def split_words(text: str, start: int = 0) -> list[str]:
    """The words from `start` on, followed by enough of `END` to look ahead safely."""
    words: list[str] = _WORD.findall(text, start)
    # Equal words become one object, which saves memory and makes them quicker to look up.
    distinct: dict[str, str] = {}
    words = list(map(distinct.setdefault, words, words))
    if any(map(is_left_open, distinct)):
        words.clear()  # They may hold weights, which should not be in memory once more.
        distinct.clear()
        words = [text[begin:end] for begin, end in word_spans(text, start)]
    words += [END] * 4
    return words


def word_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Where each word lies. This also balances brackets that nest too deep for the regex."""
    is_balanced = True
    while match := _WORD.match(text, start):
        begin, start = match.span(1)
        if is_balanced and start - begin > 1 and text[start - 1] == "<":
            closed = _end_of_body(text, start)
            is_balanced = closed is not None  # Else each later opener would scan to the end too.
            start = closed or start
        yield begin, start
        if begin == len(text):
            return


def _depths(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Offsets from `start` on, each with how many more `<` than `>` lie between."""
    depth = 0
    for match in re.compile(f'{_INTEGER_SET}|{_NOT_A_BRACKET}|[<>"]').finditer(text, start):
        if match[0] == '"':  # A string that is left open would swallow what is printed after it.
            return
        depth += (match[0] == "<") - (match[0] == ">")
        yield match.end(), depth


def _end_of_body(text: str, start: int) -> int | None:
    return next((end for end, depth in _depths(text, start) if depth < 0), None)


def nests_deeper(word: str, limit: int) -> bool:
    return word.count("<") > limit and any(depth > limit for _, depth in _depths(word, 0))
