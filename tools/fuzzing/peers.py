"""Compares what dimopt accepts with what mlir-opt does."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.ir import DimoptError, Operation
from dimopt.ir.eras import Era
from dimopt.ir.operation import UnknownOp
from dimopt.syntax import print_op
from dimopt.syntax.conversion import convert_to_era
from dimopt.syntax.source import SPLIT_MARKER
from fuzzing.campaign import Finding
from fuzzing.outcomes import gist

GAP = "only dimopt accepts"
OTHER_ERA = "another era's tool accepts"
RESPELLED = "dimopt reads it, and prints what mlir-opt accepts"
KEPT_AS_TEXT = "dimopt keeps as text what mlir-opt checks"
STRICTER = "only mlir-opt accepts"
MISTAKEN = "mlir-opt is mistaken"
ALLOWED = (OTHER_ERA, RESPELLED, KEPT_AS_TEXT, STRICTER, MISTAKEN)
DIFFERENCES = (GAP, *ALLOWED)

_NOT_UPSTREAM = r"\b(?:util|flow|hal|iree\w*|check|shapex|vm|stream)\.|// ---"
_DIALECT_TEXT = r"dense<[^>]*> : \w+<[^>]*[!<]|[#!]\w+(?=[.<])[\w.]*(?:<(?:[^<>]|<[^<>]*>)*>)?"
# Until mlir24, the largest index is taken for a repeat of any other case.
_MISTAKE = f"'scf.index_switch' op has duplicate case value: {(1 << 63) - 1}"
_SENTINEL = "end_of_text"
_SECONDS_ALLOWED = 8


class Verdict(NamedTuple):
    seed: int
    text: str
    outcome: Operation | DimoptError


def is_comparable(text: str) -> bool:
    return not re.search(_NOT_UPSTREAM, text)


def refusals(tool: str, texts: Sequence[str]) -> list[str | None]:
    """For each text, the tool's first error: empty if it has none, None if it crashes or hangs."""
    answers: list[str | None] = []
    while rest := texts[len(answers) :]:
        *finished, _ = _log(tool, rest).split(f"error: custom op '{_SENTINEL}'")
        errors = [re.search(r"error: (.*(?:\n.*\n *\^|\n.*[^\0-~].*)?)", log) for log in finished]
        answers += [error[1] if error else "" for error in errors]
        answers += [None] * (len(finished) < len(rest))
    return answers


def _log(tool: str, texts: Sequence[str]) -> str:
    """A chunk that is sure to fail follows each text, so the log shows how far the tool came."""
    chunks = [chunk for text in texts for chunk in (text, _SENTINEL)]
    try:
        log: bytes | None = subprocess.run(
            [
                tool,
                "--split-input-file",
                "--allow-unregistered-dialect",
                "--mlir-disable-threading",
            ],
            input=f"\n{SPLIT_MARKER}\n".join(chunks).encode("utf-8", "surrogateescape"),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=_SECONDS_ALLOWED,
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        ).stderr
    except subprocess.TimeoutExpired as expired:
        log = expired.stderr
    return (log or b"").decode(errors="replace")


def differences(verdicts: Sequence[Verdict], tool: str, others: Sequence[str]) -> Iterator[Finding]:
    """The kind of each starts with one of the phrases above."""
    doubted: list[tuple[Verdict, Operation, str]] = []
    for verdict, refusal in zip(verdicts, refusals(tool, [v.text for v in verdicts]), strict=True):
        seed, text, outcome = verdict
        if isinstance(outcome, Operation):
            if refusal:
                doubted.append((verdict, outcome, refusal))
        elif refusal == "":
            kind = f"{STRICTER}: {gist(outcome.diagnostic.message)}"
            yield Finding(kind, seed, text, str(outcome))
    texts = [verdict.text for verdict, _, _ in doubted]
    by_others = [refusals(other, texts) for other in others]
    respelled = refusals(tool, [_in_mlir22(root) or v.text for v, root, _ in doubted])
    for number, (verdict, root, refusal) in enumerate(doubted):
        if any(answers[number] == "" for answers in by_others) or not _in_mlir22(root):
            reason = OTHER_ERA
        elif refusal.startswith(_MISTAKE):
            reason = MISTAKEN
        elif not (remaining := respelled[number]):
            reason = RESPELLED
        else:
            refusal = remaining
            reason = KEPT_AS_TEXT if _is_about_kept_text(root, refusal) else GAP
        yield Finding(f"{reason}: {gist(refusal)}", verdict.seed, verdict.text, refusal)


def _in_mlir22(root: Operation) -> str:
    try:
        convert_to_era(copy := root.clone(), Era.MLIR22)
    except DimoptError:
        return ""
    return print_op(copy)


def _is_about_kept_text(root: Operation, refusal: str) -> bool:
    """Whether an op that dimopt does not define, or a dialect's attribute or type, is to blame."""
    _, line, caret, *_ = [*refusal.split("\n"), "", ""]
    if named := re.search(r"op attribute '(\w+)'", refusal):  # It may be printed after a region.
        line += "".join(f" {op.attributes.get(named[1], '')}" for op in root.walk())
    if re.search("op attribute|memory space|VectorElementType", refusal) and re.search(
        _DIALECT_TEXT, line
    ):
        return True
    if not caret and any(not word.isascii() for word in re.findall(_DIALECT_TEXT, line)):
        return True  # mlir-opt draws no caret under such a line.
    spans = (word.span() for word in re.finditer(_DIALECT_TEXT, line))
    return bool(root.find(UnknownOp)) or any(a <= len(caret) <= b + 1 for a, b in spans)
