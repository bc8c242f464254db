"""Names the values and blocks of printed IR, by MLIR's rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from dimopt.ir.blocks import Block, Region
from dimopt.ir.operation import Operation
from dimopt.ir.values import Value


@lru_cache(maxsize=4096)
def _sanitized(hint: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "_" if match[0] == " " else match[0].encode("utf-8", "surrogateescape").hex().upper()

    name = re.sub(r"[^A-Za-z0-9$._-]", escape, hint)
    return f"%_{name}" if name[0].isdigit() else f"%{name}"


class _ValueNames(dict[Value, str]):
    def __missing__(self, value: Value) -> str:
        return "<<UNKNOWN SSA VALUE>>"


class Names:
    """Sibling regions reuse the same numbers, except in the generic form."""

    def __init__(
        self, root: Operation, generic_regions: Callable[[Operation], Sequence[Region]] | None
    ) -> None:
        """`generic_regions` is given for the generic form, which also shows implied regions."""
        self.values = _ValueNames()
        self.result_lists: dict[Operation, str] = {}  # Left of `=`, for several results.
        self.blocks: dict[Block, str] = {}
        self._generic_regions = generic_regions
        self._is_generic = generic_regions is not None
        self._taken: set[str] = set()
        self._next_value = self._next_argument = self._next_suffix = 0
        self._name_results(root, [])
        self._name_regions(generic_regions(root) if generic_regions else root.regions)

    def _name_regions(self, regions: Sequence[Region]) -> None:
        counters = self._next_value, self._next_argument, self._next_suffix
        for region in reversed(regions):
            if not self._is_generic:
                self._next_value, self._next_argument, self._next_suffix = counters
            claimed: list[str] = []
            nested: list[Region] = []
            for number, block in enumerate(region.blocks):
                self.blocks[block] = f"^bb{number}"
                self._name_arguments(block, number == 0, claimed)
                op = block.first
                while op is not None:
                    if op.results:
                        self._name_results(op, claimed)
                    if self._generic_regions:
                        nested += self._generic_regions(op)
                    elif op.regions:
                        nested += op.regions
                    op = op.next
            self._name_regions(nested)
            self._taken.difference_update(claimed)

    def _fresh(self, hint: str, claimed: list[str]) -> str:
        if not hint:
            self._next_value += 1
            return f"%{self._next_value - 1}"
        name = wanted = _sanitized(hint)
        while name in self._taken:
            name = f"{wanted}_{self._next_suffix}"
            self._next_suffix += 1
        self._taken.add(name)
        claimed.append(name)
        return name

    def _name_arguments(self, block: Block, is_entry: bool, claimed: list[str]) -> None:
        hints: Sequence[str] = ()
        if is_entry and block.arguments and block.parent and not self._is_generic:
            hints = block.owner.argument_names(block.parent)
        for argument in block.arguments:
            hint = hints[argument.index] if argument.index < len(hints) else ""
            if is_entry and not hint:
                hint = f"arg{self._next_argument}"
                self._next_argument += 1
            self.values[argument] = self._fresh(hint, claimed)

    def _name_results(self, op: Operation, claimed: list[str]) -> None:
        results = op.results
        hints = () if self._is_generic else op.result_names()
        if len(results) == 1:
            self.values[results[0]] = self._fresh(hints[0] if hints else "", claimed)
            return
        starts = [n for n in range(len(results)) if n == 0 or (n < len(hints) and hints[n])]
        groups = []
        for start, end in zip(starts, [*starts[1:], len(results)], strict=False):
            name = self._fresh(hints[start] if hints else "", claimed)
            is_alone = end - start == 1
            groups.append(name if is_alone else f"{name}:{end - start}")
            for number, result in enumerate(results[start:end]):
                self.values[result] = name if is_alone else f"{name}#{number}"
        self.result_lists[op] = ", ".join(groups)
