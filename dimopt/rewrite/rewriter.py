"""Changes existing IR, and tells a listener of each change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from dimopt.ir.attributes import Attribute
from dimopt.ir.blocks import Block, Region
from dimopt.ir.dominance import reverse_postorder
from dimopt.ir.operation import Operation
from dimopt.ir.types import Type
from dimopt.ir.values import Value
from dimopt.rewrite.builder import Builder


class Rewriter(Builder):
    def replace_uses(
        self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None
    ) -> None:
        """Makes each user of `old`, or those that `where` accepts, use `new` instead."""
        users = [*old.users] if where is None else [*filter(where, old.users)]
        old.replace_uses(new, where)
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
        self._erase_blocks([block for block in region.blocks if block not in reachable])
        region.blocks = [block for block in region.blocks if block in reachable]

    def _erase_blocks(self, blocks: Sequence[Block]) -> None:
        for op in [op for block in blocks for op in block.ops]:
            self.listener.erasing(op)
            for inner in op.walk():
                inner.set_operands(())

    def update(self, op: Operation, **fields: Any) -> None:
        """`op.update(...)`, heard by the listener."""
        self._changing_operands(op)
        op.update(**fields)
        self.listener.changed(op)

    def set_operands(self, op: Operation, values: Sequence[Value]) -> None:
        self._changing_operands(op)
        op.set_operands(values)
        self.listener.changed(op)

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        self.set_operands(op, (*op.operands[:index], value, *op.operands[index + 1 :]))

    def set_attribute(self, op: Operation, key: str, attribute: Attribute | None) -> None:
        """Sets an attribute by its key, or removes it if `attribute` is None."""
        if attribute is None:
            op.attributes.pop(key, None)
        else:
            op.attributes[key] = attribute
        self.listener.changed(op)

    def set_successor(self, op: Operation, index: int, block: Block) -> None:
        op.successors = (*op.successors[:index], block, *op.successors[index + 1 :])
        self.listener.changed(op)

    def set_regions(self, op: Operation, regions: Sequence[Region]) -> None:
        """Gives the op these regions. The ops of any that it loses are erased."""
        for lost in (region for region in op.regions if region not in regions):
            self._erase_blocks(lost.blocks)
        op.regions = tuple(regions)
        for region in regions:
            region.parent = op
        self.listener.changed(op)

    def erase_arguments(self, block: Block, positions: Collection[int]) -> None:
        """Removes unused arguments. The caller removes what is passed for them."""
        assert not any(block.arguments[position].users for position in positions)
        block.arguments = [each for each in block.arguments if each.index not in positions]
        for index, argument in enumerate(block.arguments):
            argument.index = index
        self.listener.changed(block.owner)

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

    def split_block(self, op: Operation, between: Sequence[Block] = ()) -> Block:
        """Moves `op` and all after it to a new block, which follows its own and `between`."""
        head, rest = op.block, Block()
        region, ops = head.parent, head.ops
        assert region
        place = region.blocks.index(head) + 1
        region.blocks[place:place] = [*between, rest]
        for block in (*between, rest):
            block.parent = region
        for each in ops[ops.index(op) :]:
            self.at(rest).move(each)
        for each in (each for block in between for each in block.ops):
            self.listener.inserted(each)
        return rest

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> tuple[Value, ...]:
        """Moves a block's ops here, but for its terminator, whose operands are returned."""
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        for op in block.ops[:-1]:
            self.move(op)
        return block.terminator.operands
