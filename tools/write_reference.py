"""Writes the reference pages of ops and passes from their definitions."""

from __future__ import annotations

import inspect
import re
from itertools import groupby
from pathlib import Path

import dimopt
from dimopt.ir import ANY_ERA, Operation
from dimopt.ir.interfaces import INTERFACES
from dimopt.ir.registry import all_ops
from dimopt.passes.base import Option
from dimopt.passes.table import UPSTREAM_NAMES, find_pass, pass_names

DOCS = Path(__file__).resolve().parent.parent / "docs"

_NOTICE = "<!-- Written by tools/write_reference.py. Run `make generated` to refresh it. -->"
_OPS_INTRODUCTION = """\
These ops are read and printed in custom and generic form. Any other op passes through in generic
form. *Syntax* is the op's format string, which [extending dimopt](extending.md) explains, and
*interfaces* are those that it promises."""
_PASSES_INTRODUCTION = """\
Each pass is a flag (`--name="option=value"`) and a name in `--pass-pipeline`
(`name{option=value}`). Every "after" on this page is the pass's real output."""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _syntax(kind: type[Operation]) -> str:
    formats = {ANY_ERA: kind.syntax} if isinstance(kind.syntax, str) else kind.syntax
    return "<br>".join(
        f"{'' if eras is ANY_ERA else f'{eras.label}: '}``` {_cell(text)} ```"
        for eras, text in formats.items()
        if text
    )


def _op_row(kind: type[Operation]) -> str:
    summary = inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0]
    eras = ["all" if kind.known_in is ANY_ERA else kind.known_in.label]
    eras += [f"`{name}` in {era.label}" for name, era in kind.former_names.items()]
    interfaces = ", ".join(each.name for each in INTERFACES if each.promised_files(kind))
    return (
        f"| `{kind.name}` | {_cell(summary)} | {_syntax(kind)} | {interfaces} | {'; '.join(eras)} |"
    )


def ops_page() -> str:
    kinds = [
        kind
        for name, kind in all_ops().items()
        if name == kind.name and kind.__module__.startswith("dimopt.")
    ]
    lines = ["# Ops", "", _NOTICE, "", _OPS_INTRODUCTION]
    for dialect, members in groupby(kinds, key=lambda kind: kind.name.partition(".")[0]):
        lines += ["", f"## {dialect}", "", "| Op | Meaning | Syntax | Interfaces | Eras |"]
        lines += ["|---|---|---|---|---|", *map(_op_row, members)]
    return "\n".join(lines) + "\n"


def _default(option: Option[object]) -> str:
    value = option.default
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return (
        ""
        if value is None or not text
        else f"`{text.lower() if isinstance(value, bool) else text}`"
    )


def _example(name: str, before: str) -> str:
    """An example may start with `// options: ...`."""
    match = re.match(r"// options: (.*)\n", before)
    pipeline = f"{name}{{{match[1]}}}" if match else name
    before = before[match.end() :] if match else before
    after = dimopt.parse(before, "example.mlir").run_pipeline(pipeline)
    text = "\n".join([after.to_text(local_scope=True).rstrip(), *after.remarks])
    return f"Before:\n\n```mlir\n{before}```\n\nAfter `{pipeline}`:\n\n```mlir\n{text}\n```"


def _pass_section(name: str) -> str:
    kind = find_pass(name)
    text = inspect.cleandoc(kind.__doc__ or "")
    prose, fence, examples = text.partition("```mlir\n")
    parts = [f"## {name}", prose.strip()]
    parts += [f"Also named `{other}`." for other, ours in UPSTREAM_NAMES.items() if ours == name]
    if options := kind.options():
        rows = [f"| `{k}` | {_default(o)} | {_cell(o.description)} |" for k, o in options.items()]
        parts.append("\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows]))
    if fence:
        parts.append(
            re.sub(r"(?s)```mlir\n(.*?)```", lambda m: _example(name, m[1]), fence + examples)
        )
    return "\n\n".join(parts)


def passes_page() -> str:
    names = [name for name in pass_names() if find_pass(name).__module__.startswith("dimopt.")]
    index = " · ".join(f"[{name}](#{name})" for name in names)
    return (
        "\n\n".join(["# Passes", _NOTICE, _PASSES_INTRODUCTION, index, *map(_pass_section, names)])
        + "\n"
    )


PAGES = {DOCS / "ops.md": ops_page, DOCS / "passes.md": passes_page}

if __name__ == "__main__":
    for path, page in PAGES.items():
        path.write_text(page())
