"""Parses a textual pipeline into a flat list of steps."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from dimopt.ir import ISOLATED, Operation, UsageError
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.registry import all_ops, find_op
from dimopt.passes.base import Pass
from dimopt.passes.table import find_pass
from dimopt.syntax.pass_options import ENCLOSED, split_options, unenclosed

_ITEM = rf"\s*([\w.-]+)\s*(?:(\()|\{{((?:{ENCLOSED}|[^{{}}])*+)\}})?\s*"


class Step(NamedTuple):
    name: str
    options: str
    action: Pass
    path: tuple[str, ...] = ()
    """The op names that lead from the root to the ops it runs on, the root's own first."""

    def anchors(self, root: Operation) -> list[Operation]:
        ops = [root]
        # A pipeline that starts below the module, like `func.func(cse)`, is nested in it.
        starts_at_root = self.path[:1] in ((root.name,), ("any",))
        for name in self.path[starts_at_root:]:
            ops = [
                op
                for holder in ops
                for region in holder.regions
                for block in region.blocks
                for op in block.ops
                if op.name == name or (name == "any" and ISOLATED in op.traits)
            ]
        return ops

    def __str__(self) -> str:
        text = f"{self.name}{{{self.options}}}" if self.options else self.name
        return "".join(f"{name}(" for name in self.path) + text + ")" * len(self.path)


def make_step(name: str, options: str = "", path: tuple[str, ...] = ()) -> Step:
    """`options` is like `max-factor=32 reductions=false`."""
    kind = find_pass(name)
    settings = {key: unenclosed(value or "") for key, value in split_options(options)}
    try:
        return Step(name, options.strip(), kind(settings), path)
    except UsageError as problem:
        raise UsageError(f"pass '{name}': {problem}") from None


def parse_pipeline(text: str) -> list[Step]:
    """From `builtin.module(func.func(a{x=1}, b))`, or from a bare list."""
    steps: list[Step] = []
    path: list[str] = []
    rest = text.strip()
    while rest:
        if rest[0] == ")" and path:
            path.pop()
            rest = rest[1:].lstrip()
        elif item := re.match(_ITEM, rest):
            name, opens, options = item.groups()
            rest = rest[item.end() :]
            if opens:
                path.append(_checked_anchor(name))
                continue
            steps.append(make_step(name, options or "", tuple(path)))
        else:
            raise UsageError(f"expected a pass name in the pipeline, at '{rest}'")
        if rest[:1] not in ("", ",", ")"):
            raise UsageError(f"expected ',' or ')' in the pipeline, at '{rest}'")
        rest = rest.removeprefix(",").lstrip()
    if path:
        raise UsageError(f"the pipeline lacks the ')' of '{path[-1]}('")
    return steps


def _checked_anchor(name: str) -> str:
    if name == "any":
        return name
    if kind := find_op(name):
        return kind.name
    hint = suggestion(name, all_ops(), cutoff=0.8)
    if hint or "." not in name:
        raise UsageError(f"the pipeline nests passes in '{name}', which is not an op{hint}")
    return name


def format_pipeline(steps: Sequence[Step]) -> str:
    """The steps, one to a line, as a pipeline that `parse_pipeline` reads."""

    def nested(anchor: str, members: Sequence[Step]) -> str:
        items: list[str] = []
        for path, group in groupby(members, lambda step: step.path[:1]):
            inner = [step._replace(path=step.path[1:]) for step in group]
            items += [nested(path[0], inner)] if path else map(str, inner)
        body = ",\n".join(items).replace("\n", "\n  ")
        return f"{anchor}(\n  {body}\n)" if items else f"{anchor}()"

    roots = (("builtin.module",), ("any",))
    below = [step._replace(path=step.path[step.path[:1] in roots :]) for step in steps]
    return nested("builtin.module", below)
