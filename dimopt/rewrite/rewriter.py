"""Changes existing IR, and tells a listener of each change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir.blocks import Block, Region
from dimopt.ir.dominance import reverse_postorder
from dimopt.ir.operation import Operation
from dimopt.ir.types import Type
from dimopt.ir.values import Value
from dimopt.rewrite.builder import Builder


class Rewriter(Builder):
    def replace_uses(self, old: Value, new: Value) -> None:
        users = [*old.users]
        old.replace_uses(new)
        for user in users:
            self.listener.changed(user)

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        """Uses `values` in place of the op's results, and erases it."""
        self.listener.replacing(op, list(values))
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        self.erase(op)

    def erase(self, op: Operation) -> None:
        self.listener.erasing(op)
        if op is self.anchor:
            self.anchor = op.next
        op.erase()

    def erase_unreachable_blocks(self, region: Region) -> None:
        reachable = set(reverse_postorder(region))
        for op in [op for block in region.blocks if block not in reachable for op in block.ops]:
            self.listener.erasing(op)
            for inner in op.walk():
                inner.set_operands(())
        region.blocks = [block for block in region.blocks if block in reachable]

    def update(self, op: Operation, **fields: Any) -> None:
        """`op.update(...)`, heard by the listener."""
        self._changing_operands(op)
        op.update(**fields)
        self.listener.changed(op)

    def set_operands(self, op: Operation, values: Sequence[Value]) -> None:
        self._changing_operands(op)
        op.set_operands(values)
        self.listener.changed(op)

    def set_type(self, value: Value, type_: Type) -> None:
        """Changes a value's type in place. The caller keeps its definition and its users valid."""
        value.type = type_
        for op in [*value.users, *filter(None, [value.op])]:
            self.listener.changed(op)

    def _changing_operands(self, op: Operation) -> None:
        for value in op.operands:
            if value.op is not None:
                self.listener.changed(value.op)  # It may be left unused.

    def move(self, op: Operation) -> None:
        """Moves an op to the insertion point."""
        self.block.insert(op.detach(), self.anchor)
        self.listener.changed(op)

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> tuple[Value, ...]:
        """Moves a block's ops here, but for its terminator, whose operands are returned."""
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        for op in block.ops[:-1]:
            self.move(op)
        return block.terminator.operands
