"""The copy of a loop nest's body, which knows in which iterations it is in a tail."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.arith.build import all_of, select
from dimopt.interfaces.padding import Body, Layouts
from dimopt.ir import Attribute, Block, Operation, Value, constant_of
from dimopt.rewrite import Builder
from dimopt.transforms.padding import forms
from dimopt.transforms.padding.rounding import Rounding


class GuardedBody(Body):
    def __init__(
        self,
        outside: Builder,
        rounding: Rounding,
        original: Block,
        layouts: Layouts,
        index_op: type[Operation],
        values: dict[Value, Value],
    ) -> None:
        """`values` maps the original's values to their copies, and gains the arguments."""
        self._outside, self._rounding, self._index_op = outside, rounding, index_op
        self._layouts, self._values = layouts, values
        self._tests: dict[tuple[int, ...], Value] = {}
        self._plain_indices: set[Value] = set()
        self.block = Block(argument.type for argument in original.arguments)
        values.update(zip(original.arguments, self.block.arguments, strict=True))

    def __getitem__(self, original: Value) -> Value:
        return self._values.get(original, original)

    def _index(self, b: Builder, loop: int) -> Value:
        return b.insert(self._index_op.create(dim=loop)).results[0]

    def real_index(self, b: Builder, loop: int) -> Value:
        index, layout = self._index(b, loop), self._layouts[loop]
        if layout and any(map(self._rounding.grows, layout)):
            return forms.real_index(b, self._rounding, index, layout)
        self._plain_indices.add(index)
        return index

    def if_real(
        self, b: Builder, loops: Sequence[int], value: Value, otherwise: Value | Attribute
    ) -> Value:
        layouts = {
            loop: layout
            for loop in loops
            if (layout := self._layouts[loop]) and any(map(self._rounding.grows, layout))
        }
        if not layouts:
            return value
        if (key := tuple(layouts)) not in self._tests:
            top = b.at(self.block, self.block.first)
            tests = [
                forms.is_real(top, self._rounding, self._index(top, loop), layout)
                for loop, layout in layouts.items()
            ]
            self._tests[key] = all_of(top, tests)
        return select(b, self._tests[key], value, self._outside.materialize(otherwise))

    def may_differ_in_tail(self, value: Value) -> bool:
        """Whether a tail could give it a value that no real iteration does."""
        return value.block is self.block and not (
            constant_of(value) or value in self._plain_indices
        )

    def guard(self, b: Builder, value: Value, safe: Attribute) -> Value:
        return self.if_real(b, range(len(self._layouts)), value, safe)
