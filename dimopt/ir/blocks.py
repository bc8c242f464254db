"""Blocks, which are linked lists of ops, and regions, which are lists of blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from dimopt.ir.attributes import StringAttr
from dimopt.ir.diagnostics import NOWHERE, Location
from dimopt.ir.types import Type
from dimopt.ir.values import BlockArgument, Value

if TYPE_CHECKING:
    from dimopt.ir.operation import Operation

# Ops are numbered far apart, so that many can be put between two before renumbering.
_ORDER_GAP = 1 << 40
_ORDER_STEP = 1 << 20


class Block:
    __slots__ = ("_is_numbered", "_symbols", "arguments", "first", "last", "parent")

    def __init__(self, argument_types: Iterable[Type] = ()) -> None:
        self.arguments: list[BlockArgument] = [
            BlockArgument(type_, self, index) for index, type_ in enumerate(argument_types)
        ]
        self.parent: Region | None = None
        self.first: Operation | None = None
        self.last: Operation | None = None
        self._is_numbered = False
        self._symbols: dict[StringAttr, Operation] | None = None

    @property
    def owner(self) -> Operation:
        assert self.parent and self.parent.parent
        return self.parent.parent

    @property
    def terminator(self) -> Operation:
        assert self.last
        return self.last

    @property
    def ops(self) -> list[Operation]:
        """A snapshot, so the block may be changed while it is looped over."""
        ops = []
        op = self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    def __iter__(self) -> Iterator[Operation]:
        return iter(self.ops)

    def add_argument(self, type_: Type, location: Location = NOWHERE) -> BlockArgument:
        self.arguments.append(BlockArgument(type_, self, len(self.arguments), location))
        return self.arguments[-1]

    def erase_argument(self, index: int) -> None:
        assert not self.arguments[index].users
        del self.arguments[index]
        for position, argument in enumerate(self.arguments):
            argument.index = position

    def insert(self, op: Operation, before: Operation | None = None) -> None:
        """Links a detached op in ahead of `before`, or at the end."""
        assert op.parent is None
        previous = self.last if before is None else before.previous
        op.parent, op.previous, op.next = self, previous, before
        if previous is None:
            self.first = op
        else:
            previous.next = op
        if before is None:
            self.last = op
        else:
            before.previous = op
        if self._is_numbered:
            self._number_between(op, previous, before)
        if self._symbols is not None and isinstance(
            name := op.attributes.get("sym_name"), StringAttr
        ):
            self._symbols.setdefault(name, op)

    def unlink(self, op: Operation) -> None:
        if op.previous is None:
            self.first = op.next
        else:
            op.previous.next = op.next
        if op.next is None:
            self.last = op.previous
        else:
            op.next.previous = op.previous
        op.parent = op.previous = op.next = None

    def _number_between(
        self, op: Operation, previous: Operation | None, following: Operation | None
    ) -> None:
        if following is None:
            op.order = previous.order + _ORDER_GAP if previous else 0
        elif previous is None:
            op.order = following.order - _ORDER_GAP
        else:
            op.order = previous.order + min((following.order - previous.order) // 2, _ORDER_STEP)
            self._is_numbered = op.order > previous.order

    def order_of(self, op: Operation) -> int:
        """A number that grows along the block."""
        if not self._is_numbered:
            for position, each in enumerate(self.ops):
                each.order = position * _ORDER_GAP
            self._is_numbered = True
        return op.order

    def symbol(self, name: str) -> Operation | None:
        """The op in this block whose `sym_name` is `name`."""
        key = StringAttr(name)
        if self._symbols is not None:
            op = self._symbols.get(key)
            if op is None or (op.parent is self and op.attributes.get("sym_name") is key):
                return op
        self._symbols = {
            found: op
            for op in reversed(self.ops)
            if isinstance(found := op.attributes.get("sym_name"), StringAttr)
        }
        return self._symbols.get(key)


class Region:
    __slots__ = ("blocks", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.parent: Operation | None = None
        self.blocks: list[Block] = []
        for block in blocks:
            self.append(block)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def append(self, block: Block) -> None:
        block.parent = self
        self.blocks.append(block)

    def take(self) -> Region:
        """A new region with this one's blocks, leaving this one empty."""
        blocks, self.blocks = self.blocks, []
        return Region(*blocks)

    def clone(self, mapping: dict[Value, Value] | None = None) -> Region:
        """A deep copy. `mapping` redirects outer values, and gains the copies of inner ones."""
        from dimopt.ir.cloning import clone_region

        return clone_region(self, {} if mapping is None else mapping)
