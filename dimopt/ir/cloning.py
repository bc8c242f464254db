"""Deep copies of ops and regions."""

from __future__ import annotations

from typing import TypeVar

from dimopt.ir.blocks import Block, Region
from dimopt.ir.operation import Operation
from dimopt.ir.values import Value

OpT = TypeVar("OpT", bound=Operation)


class _Copier:
    """Operands are filled in last, since a use may come before its definition in the text."""

    def __init__(self, values: dict[Value, Value]) -> None:
        self.values = values
        self.blocks: dict[Block, Block] = {}
        self.copies: list[tuple[Operation, Operation]] = []

    def op(self, original: OpT) -> OpT:
        copy = type(original)(
            (),
            [result.type for result in original.results],
            dict(original.attributes),
            [self.region(region) for region in original.regions],
            [self.blocks.get(block, block) for block in original.successors],
            original.segments,
            original.location,
        )
        copy.inherit(original)
        self.values.update(zip(original.results, copy.results, strict=True))
        self.copies.append((original, copy))
        return copy

    def region(self, original: Region) -> Region:
        for block in original.blocks:
            self.blocks[block] = copy = Block()
            for argument in block.arguments:
                self.values[argument] = copy.add_argument(argument.type, argument.declared_at)
        for block in original.blocks:
            for op in block.ops:
                self.blocks[block].insert(self.op(op))
        return Region(*(self.blocks[block] for block in original.blocks))

    def connect(self) -> None:
        for original, copy in self.copies:
            copy.set_operands([self.values.get(value, value) for value in original.operands])


def clone_op(op: OpT, mapping: dict[Value, Value]) -> OpT:
    copier = _Copier(mapping)
    copy = copier.op(op)
    copier.connect()
    return copy


def clone_region(region: Region, mapping: dict[Value, Value]) -> Region:
    copier = _Copier(mapping)
    copy = copier.region(region)
    copier.connect()
    return copy
