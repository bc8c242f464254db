"""SSA values and their use lists."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic

from dimopt.ir.diagnostics import NOWHERE, Location
from dimopt.ir.types import Type

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from dimopt.ir.blocks import Block
    from dimopt.ir.operation import Operation

    T_co = TypeVar("T_co", bound=Type, covariant=True, default=Type)
else:
    from typing import TypeVar

    T_co = TypeVar("T_co", covariant=True)


class Value(Generic[T_co]):
    """Result number `index` of `op`, or a `BlockArgument`, whose `op` is None."""

    __slots__ = ("index", "op", "type", "users")

    def __init__(self, type_: T_co, op: Operation | None, index: int) -> None:
        self.type = type_
        self.op = op
        self.index = index
        # How many times each op uses it. Unlike a list, this drops one of many uses at once.
        self.users: dict[Operation, int] = {}

    @property
    def block(self) -> Block:
        """The block in which it is defined."""
        assert self.op and self.op.parent
        return self.op.parent

    @property
    def owner(self) -> Operation:
        """The op that it is a result of, or that holds the block that it is an argument of."""
        return self.op or self.block.owner

    @property
    def location(self) -> Location:
        return self.owner.location

    @property
    def has_one_use(self) -> bool:
        return len(self.users) == 1 and 1 in self.users.values()

    def replace_uses(self, new: Value, where: Callable[[Operation], bool] | None = None) -> None:
        """Makes each user, or those that `where` accepts, use `new` instead."""
        if new is self:
            return
        for user in [*self.users] if where is None else [*filter(where, self.users)]:
            user.operands = tuple([new if value is self else value for value in user.operands])
            new.users[user] = new.users.get(user, 0) + self.users.pop(user)

    def __repr__(self) -> str:
        origin = f"result {self.index} of {self.op.name}" if self.op else f"argument {self.index}"
        return f"<{origin} : {self.type}>"


class BlockArgument(Value[T_co]):
    __slots__ = ("declared_at", "parent")

    def __init__(
        self, type_: T_co, parent: Block, index: int, location: Location = NOWHERE
    ) -> None:
        super().__init__(type_, None, index)
        self.parent = parent
        self.declared_at = location

    @property
    def block(self) -> Block:
        return self.parent

    @property
    def location(self) -> Location:
        return self.owner.location if self.declared_at is NOWHERE else self.declared_at
