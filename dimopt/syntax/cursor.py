"""A position in a list of words, and the steps that need no grammar."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from dimopt.ir.diagnostics import DimoptError, Location, Place, Source
from dimopt.ir.limits import MAX_BRACKETS, TOO_DEEP
from dimopt.ir.strings import unquote
from dimopt.syntax.lexer import END, is_left_open, split_words, word_spans

T = TypeVar("T")

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_DIGITS = frozenset("0123456789")
_LETTERS = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_")
_LONGEST_DECIMAL = 4000  # Python refuses to convert many more digits.


def is_number(word: str) -> bool:
    return word[:1] in _DIGITS


def is_bare(word: str) -> bool:
    return word[:1] in _LETTERS and word[-1] not in "<>"


def is_string(word: str) -> bool:
    return word[:1] == '"' and len(word) > 1


class Cursor:
    def __init__(
        self, source: Source, text: str, start: int = 0, origin: Callable[[], int] = int
    ) -> None:
        """Reads `text` from `start`. `origin()` is where `text` lies in the source."""
        self.text = text
        self.words = split_words(text, start)
        self.position = 0

        @cache
        def offsets() -> list[int]:
            return [begin for begin, _ in word_spans(text, start)]

        self._offsets = offsets
        self.place = Place(source, lambda at: origin() + offsets()[min(at, len(offsets()) - 1)])

    def location(self, at: int | None = None) -> Location:
        return Location(self.place, self.position if at is None else at)

    def offset_of(self, at: int) -> int:
        """Where the word at this position starts in `text`."""
        return self._offsets()[at]

    def error(self, message: str, at: int | None = None) -> DimoptError:
        """An error to raise, at the next word or at the one at position `at`."""
        at = self.position if at is None else at
        if is_left_open(self.words[at]):
            message = "unbalanced '<': expected '>'"
        elif self.words[at] == '"':
            message = "expected '\"' in string literal"
        elif self.words[at] == "\x1b":
            message = "unexpected terminal colour code; save the text without colours"
        elif len(self.words[at]) == 1 and not " " < self.words[at] <= "~":
            message = f"unexpected character U+{ord(self.words[at]):04X}"
        return DimoptError(self.location(at - 1 if self.words[at] == END and at else at), message)

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.position + ahead]

    def take(self) -> str:
        word = self.words[self.position]
        self.position += word != END
        return word

    def accept(self, word: str) -> bool:
        if self.words[self.position] == word:
            self.position += 1
            return True
        return False

    def expect(self, *words: str) -> None:
        for word in words:
            if self.words[self.position] != word:
                raise self.error(f"expected '{word}'")
            self.position += 1

    def keyword(self, *choices: str) -> str:
        """A bare word; one of `choices`, if any are given."""
        if choices and self.peek() not in choices:
            raise self.error(f"expected one of: {', '.join(choices)}")
        if not is_bare(self.peek()):
            raise self.error("expected valid keyword")
        return self.take()

    def at_integer(self) -> bool:
        return is_number(self.peek(self.peek() == "-"))

    def integer(self, width: int = 64) -> int:
        """A signed integer that fits in `width` bits."""
        sign = -1 if self.accept("-") else 1
        value = sign * self.integer_at(self.position)
        if not -(1 << width - 1) <= value < 1 << width - 1:
            raise self.error("integer value too large")
        self.position += 1
        return value

    def integer_at(self, at: int) -> int:
        word = self.words[at]
        if word.startswith("0x"):
            return int(word, 16)
        if not is_number(word) or "." in word:
            raise self.error("expected integer value", at)
        if len(word) > _LONGEST_DECIMAL:
            raise self.error("integer value too large", at)
        return int(word)

    def string(self) -> str:
        if not is_string(self.peek()):
            raise self.error("expected string")
        self.position += 1
        return self.text_at(self.position - 1)

    def symbol_name(self) -> str:
        if self.peek()[:1] != "@" or self.peek() == "@":
            raise self.error("expected valid '@'-identifier for symbol name")
        self.position += 1
        return self.text_at(self.position - 1)

    def text_at(self, at: int) -> str:
        """What a string, a symbol or a bare word says."""
        word = self.words[at].removeprefix("@")
        try:
            return unquote(word) if is_string(word) else word
        except ValueError as problem:
            raise self.error(str(problem), at) from None

    def separated(self, read_one: Callable[[], T]) -> list[T]:
        """One or more items with commas between."""
        items = [read_one()]
        while self.accept(","):
            items.append(read_one())
        return items

    def bracketed(self, opener: str, read_one: Callable[[], T]) -> list[T]:
        """Any number of items with commas between, inside `opener` and its closer."""
        self.expect(opener)
        if self.accept(_CLOSERS[opener]):
            return []
        items = self.separated(read_one)
        self.expect(_CLOSERS[opener])
        return items

    def end_of_group(self, at: int) -> int:
        """The position after the bracket that closes the one at `at`, or the end of the text."""
        words = self.words
        opener = words[at]
        closer, depth = _CLOSERS[opener], 0
        while word := words[at]:
            at += 1
            if word == opener:
                if (depth := depth + 1) > MAX_BRACKETS:
                    raise self.error(TOO_DEEP, at - 1)
            elif word == closer and not (depth := depth - 1):
                break
        return at

    def raw_group(self) -> str:
        """The next bracketed group as it was written, brackets included."""
        start, end = self.position, self.end_of_group(self.position)
        if self.words[end - 1] != (closer := _CLOSERS[self.words[start]]):
            raise self.error(f"expected '{closer}'", end)
        self.position = end
        return self.text[self._offsets()[start] : self._offsets()[end - 1] + 1]
