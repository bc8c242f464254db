"""Keeps one copy of each constant, at the top of its function."""

from __future__ import annotations

from dimopt.ir.blocks import Block
from dimopt.ir.operation import Operation, UnknownOp
from dimopt.ir.traits import ISOLATED, KEEPS_CONSTANTS


def constant_home(block: Block) -> Block:
    """The outermost entry block to which a constant in `block` may move."""
    while True:
        holder = block.owner
        traits = holder.traits
        is_barrier = ISOLATED in traits or KEEPS_CONSTANTS in traits or type(holder) is UnknownOp
        if is_barrier or holder.parent is None:
            assert block.parent
            return block.parent.entry
        block = holder.parent


class ConstantPool:
    def __init__(self) -> None:
        self._by_value: dict[tuple[object, ...], Operation] = {}
        self._kept: set[Operation] = set()

    def adopt(self, op: Operation) -> Operation:
        """The constant to use in place of `op`. If that is `op` itself, it is now hoisted."""
        home = constant_home(op.block)
        key = (home, type(op), op.results[0].type, *op.attributes.items())
        kept = self._by_value.get(key)
        if kept is not None and kept.parent is home:
            # A pattern may have built a user ahead of the kept constant.
            if kept is not op and op.parent is home and op.is_before(kept):
                home.insert(kept.detach(), op)
            return kept
        # Constants that already lead the block keep their order.
        if op.parent is not home or not (op.previous is None or op.previous in self._kept):
            home.insert(op.detach(), home.first)
        self._by_value[key] = op
        self._kept.add(op)
        return op
