"""Finds the dumps in what `--mlir-print-ir-after-all` and its kin write."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from dimopt.ir import Source, UsageError
from dimopt.syntax.source import decode_source

# `After CSE (cse)` until mlir22 and `After CSEPass: cse{options}` since. A pass with no flag has
# only its class name.
_HEADING = re.compile(
    r"^// (?:-----//|\*\*\*) IR Dump (?P<when>Before|After) (?P<name>.*?)(?P<failed> Failed)?"
    r"(?:: (?P<new_flag>[^\s{]*).*| \((?P<old_flag>[^\s']*)\).*| \('.*| //-.*| \*\*\*.*)$",
    re.MULTILINE,
)
_ALIASES = re.compile(r"(?:[ \t]*(?://.*)?\n|[#!].*\n)*+")
_CLOSING_LINE = re.compile(r"^\}(?!.*\{[ \t]*$).*\n?", re.MULTILINE)
_FOOTER = re.compile(r"(?:#[\w.$-]+ = loc\(.*\n)*+(?:\s*+\{-#(?s:.*?)#-\})?")
_MODULE = re.compile(r'"?(builtin\.)?module\b')
_FUNCTION = re.compile(r'(?!"?[\w.]*(module|executable))"?[\w.]*(func|initializer)\b')
_COUNTERS = re.compile(r"[0-9]{1,9}(?:_[0-9]{1,9})*")


class Dump(NamedTuple):
    """The op that one pass ran on, as it was afterwards."""

    flag: str
    """The name of the pass on the command line."""
    source: Source
    has_failed: bool = False

    @property
    def _op_line(self) -> str:
        return _line_at(self.source.text, _skip(_ALIASES, self.source.text, 0))

    @property
    def is_module(self) -> bool:
        return bool(_MODULE.match(self._op_line))

    @property
    def is_function(self) -> bool:
        return bool(_FUNCTION.match(self._op_line))

    @property
    def symbol(self) -> str:
        """The name of its op as the text gives it, even if the rest cannot be read."""
        named = re.match(r'[\w.]+ (?:\w+ )*@("[^"]*"|[\w$.-]+)', self._op_line)
        named = named or re.search(r'sym_name = "([^"]*)"', self._op_line)
        return named[1] if named else ""


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _line_at(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start : end if end >= 0 else None]


def _without_what_follows(text: str) -> str:
    """The one op that a dump holds, with its aliases and its blobs, but no later diagnostics."""
    start = _skip(_ALIASES, text, 0)
    line = _line_at(text, start)
    if not line.rstrip().endswith("{"):
        return text[: _skip(_FOOTER, text, start + len(line) + 1)]
    closing = _CLOSING_LINE.search(text, start)
    return text[: _skip(_FOOTER, text, closing.end())] if closing else text


def _dumps_in(log: Source) -> list[Dump]:
    headings = [*_HEADING.finditer(log.text)]
    dumps, line, counted_to = [], log.first_line, 0
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        start = heading.end() + 1
        line, counted_to = line + log.text.count("\n", counted_to, start), start
        if heading["when"] == "After":
            text = _without_what_follows(log.text[start : following and following.start()])
            flag = heading["new_flag"] or heading["old_flag"] or heading["name"]
            dumps.append(Dump(flag, Source(log.name, text, line), bool(heading["failed"])))
    return dumps


def read_dumps(log: Source) -> list[Dump]:
    """The dumps from after a pass, in order. All else in the log is skipped."""
    if dumps := _dumps_in(log):
        return dumps
    raise UsageError(
        f"{log.name} has no line that starts with '// -----// IR Dump After'; run the compiler "
        "with --mlir-print-ir-after-all, and save its standard error"
    )


def read_dump_folder(folder: Path) -> list[Dump]:
    """What `--mlir-print-ir-tree-dir` or IREE's `--dump-compilation-phases-to` has written.

    A file's name counts the passes that have run on each op around it, outermost first.
    """
    numbered = [
        ([*map(int, counters[0].split("_"))], path, path.stem[counters.end() + 1 :])
        for path in folder.rglob("*.mlir")
        if (counters := _COUNTERS.search(path.name))
    ]
    dumps = []
    for _, path, name in sorted(numbered):
        source = decode_source(str(path), path.read_bytes())
        dumps += _dumps_in(source) if _HEADING.search(source.text) else [Dump(name, source)]
    if not dumps:
        raise UsageError(f"{folder} has no numbered .mlir file with a dump from after a pass")
    return dumps
