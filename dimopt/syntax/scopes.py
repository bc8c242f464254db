"""The names of values and blocks while a file is read, including uses ahead of definitions."""

from __future__ import annotations

from typing import NamedTuple

from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import DimoptError, Location
from dimopt.ir.operation import Operation
from dimopt.ir.types import Type
from dimopt.ir.values import Value
from dimopt.syntax.cursor import Cursor

Use = int
"""A mention of a value, not yet looked up: the position of its word."""


class Argument(NamedTuple):
    """An argument of an entry block that an op's syntax declares ahead of the region."""

    name: Use
    type: Type
    location: Location | None = None


class RegionScope:
    def __init__(self, start: int) -> None:
        self.start = start
        self.latest_kind: type[Operation] | None = None
        """The kind of the op that was begun last, and so holds any region that is being read."""
        self.region = Region()
        self.block: Block | None = None
        self.has_named_arguments = False
        self.value_names: list[str] = []
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, int] = {}

    def current_block(self) -> Block:
        return self.block or self.start_block(Block())

    def start_block(self, block: Block) -> Block:
        self.block = block
        self.region.append(block)
        return block

    def block_named(self, name: str, at: int) -> Block:
        if name not in self.blocks:
            self.blocks[name] = Block()
            self.undefined_blocks[name] = at
        return self.blocks[name]


class ValueTable:
    """Result 0 of a group goes by `%name`, and the others by `%name#n`."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.defined: dict[str, Value] = {}
        self.awaited: dict[str, tuple[Value, Use]] = {}
        self._never_defined: list[Use] = []

    def resolve(self, use: Use, type_: Type | None) -> Value:
        """The value named at `use`, which must have `type_` if that is given."""
        word = self.cursor.words[use]
        value = self.defined.get(word)
        if value is None:
            name = word.removesuffix("#0")
            value = self.defined.get(name) or self._await(name, use, type_)
        if value.type is not type_ and type_ is not None:
            raise self.cursor.error(
                f"use of value '{word}' expects different type than prior uses: "
                f"'{type_}' vs '{value.type}'",
                use,
            )
        return value

    def _await(self, name: str, use: Use, type_: Type | None) -> Value:
        if name.partition("#")[0] in self.defined:
            raise self.cursor.error("reference to invalid result number", use)
        if name not in self.awaited:
            if type_ is None:
                raise self._undeclared(use)
            self.awaited[name] = Value(type_, None, 0), use
        return self.awaited[name][0]

    def define(self, at: Use, value: Value, scope: RegionScope, number: int = 0) -> None:
        name = self.cursor.words[at]
        if "#" in name or name == "%":
            raise self.cursor.error("expected valid ssa identifier", at)
        if number:
            name = f"{name}#{number}"
        if self.defined.setdefault(name, value) is not value:
            raise self.cursor.error(f"redefinition of SSA value '{name}'", at)
        scope.value_names.append(name)
        if name in self.awaited:
            placeholder, use = self.awaited.pop(name)
            if placeholder.type is not value.type:
                raise self.cursor.error(
                    f"definition of SSA value '{name}' has type '{value.type}'", at
                ).with_note(
                    self.cursor.location(use),
                    f"previously used here with type '{placeholder.type}'",
                )
            placeholder.replace_uses(value)

    def forget(self, scope: RegionScope) -> None:
        for name in scope.value_names:
            del self.defined[name]

    def stop_awaiting(self, since: int) -> None:
        """An isolated op has ended, so what it used from `since` on can no longer be defined."""
        for name in [name for name, (_, use) in self.awaited.items() if use >= since]:
            self._never_defined.append(self.awaited.pop(name)[1])

    def require_all_defined(self) -> None:
        self.stop_awaiting(0)
        if errors := [*map(self._undeclared, sorted(self._never_defined))]:
            raise errors[0].with_further(errors[1:])

    def _undeclared(self, use: Use) -> DimoptError:
        return self.cursor.error("use of undeclared SSA value name", use)
