"""Cuts the project's own MLIR files into small pieces to mutate."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from dimopt.ir import TERMINATOR, DimoptError, Operation, functions_in, verify
from dimopt.ir.operation import VerbatimOp
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.source import split_source, text_source

ROOT = Path(__file__).resolve().parents[2]

_LONGEST = 6000
_SHORT = 700
_WINDOW = 3
_NAME = r"[@#!][\w.$]+"


@cache
def specimens() -> list[str]:
    """Each top-level op of each chunk, with the aliases and symbols that it mentions."""
    found: dict[str, None] = {}
    for path in sorted([*ROOT.glob("test/lit/**/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        for chunk in split_source(text_source(path.name, path.read_text(errors="replace"))):
            found.update(dict.fromkeys(_pieces(re.sub(r"(?m)^\s*//.*\n", "", chunk.text))))
    return [text for text in found if len(text) <= _LONGEST]


def _pieces(chunk: str) -> Iterator[str]:
    items = [item for item in re.split(r"(?m)^(?=[\w#!\"%]|\{-#)(?!#-)", chunk) if item.strip()]
    if "transform." in chunk or "{-#" in chunk or re.search(r"(?m)^%", chunk):
        yield chunk  # Its parts depend on one another in other ways.
        return
    names = [match and match[0] for match in (re.search(_NAME, item) for item in items)]
    for item in items:
        if item[0] not in "#!":
            kept = [item]
            for user in kept:
                used = set(re.findall(_NAME, user))
                kept += [
                    x for x, n in zip(items, names, strict=True) if n in used and x not in kept
                ]
            yield "".join(each for each in items if each in kept)


@cache
def forms(specimen: str, window: int) -> tuple[str, str]:
    """The text and its generic form. Of a long one, only a few ops and what they need are kept."""
    try:
        root = read_module(text_source("specimen.mlir", specimen))
        verify(root)
        if window:
            _narrow(root, window)
            verify(root)
        if root.find(VerbatimOp):
            return specimen, specimen
        generic = print_op(root, PrintOptions(generic=True))
    except DimoptError:  # It is invalid, or has another op with no generic form.
        return specimen, specimen
    return print_op(root) if window else specimen, generic


def window_count(specimen: str) -> int:
    """How many values `window` has for it, besides 0 for the whole."""
    return 0 if len(specimen) < _SHORT else specimen.count("\n") // _WINDOW + 1


def _narrow(root: Operation, window: int) -> None:
    ops = [op for each in functions_in(root) for block in each.code.blocks for op in block.ops]
    start = (window - 1) * _WINDOW % max(len(ops), 1)
    for op in reversed(ops[:start] + ops[start + _WINDOW :]):
        if not op.is_used and TERMINATOR not in op.traits and not op.successors:
            op.erase()
