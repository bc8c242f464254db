"""Puts new ops into the IR."""

from __future__ import annotations

from typing import Any, Self, TypeVar

from dimopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, attribute_type
from dimopt.ir.blocks import Block
from dimopt.ir.dense import DenseAttr
from dimopt.ir.diagnostics import NOWHERE, Location, UsageError, suggestion
from dimopt.ir.operation import Operation
from dimopt.ir.queries import OpFoldResult
from dimopt.ir.registry import all_ops, find_op, op_class
from dimopt.ir.schema import as_sequence
from dimopt.ir.types import INDEX, FloatType, IntegralType, ShapedType, Type
from dimopt.ir.values import Value
from dimopt.rewrite.folding import fold

OpT = TypeVar("OpT", bound=Operation)


class Listener:
    """Hears of each change that a builder or rewriter makes."""

    def inserted(self, op: Operation) -> None:
        pass

    def changed(self, op: Operation) -> None:
        """Its operands or attributes were changed in place, or it was moved."""

    def replacing(self, op: Operation, values: list[Value]) -> None:
        pass

    def erasing(self, op: Operation) -> None:
        pass


NO_LISTENER = Listener()


def constant_attribute(number: float, type_: Type) -> Attribute:
    """The number as a scalar of `type_`, or as a splat if that is shaped."""
    element = type_.element if isinstance(type_, ShapedType) else type_
    scalar: IntegerAttr | FloatAttr
    if isinstance(element, FloatType):
        scalar = FloatAttr(number, element)
    else:
        assert isinstance(element, IntegralType)
        scalar = IntegerAttr(int(number), element)
    return DenseAttr.of([scalar], type_) if isinstance(type_, ShapedType) else scalar


class Builder:
    """Inserts ahead of `anchor`, or at the end of `block`. New ops get `location`."""

    def __init__(
        self,
        block: Block,
        anchor: Operation | None,
        location: Location,
        listener: Listener = NO_LISTENER,
    ) -> None:
        self.block = block
        self.anchor = anchor
        self.location = location
        self.listener = listener

    @classmethod
    def before(cls, op: Operation, listener: Listener = NO_LISTENER) -> Self:
        return cls(op.block, op, op.location, listener)

    @classmethod
    def after(cls, op: Operation, listener: Listener = NO_LISTENER) -> Self:
        return cls(op.block, op.next, op.location, listener)

    @classmethod
    def after_definition(cls, value: Value, listener: Listener = NO_LISTENER) -> Self:
        anchor = value.op.next if value.op else value.block.first
        return cls(value.block, anchor, value.location, listener)

    def at(self, block: Block, anchor: Operation | None = None) -> Self:
        """A builder with this one's location and listener, somewhere else."""
        return type(self)(block, anchor, self.location, self.listener)

    def insert(self, op: OpT) -> OpT:
        if op.location is NOWHERE:
            for each in op.walk() if op.regions else (op,):
                if each.location is NOWHERE:
                    each.location = self.location
        self.block.insert(op, self.anchor)
        self.listener.inserted(op)
        return op

    def create(self, name: str, /, **fields: Any) -> Operation:
        """Inserts the op called `name`, made by its class's `create` from `fields`."""
        kind = find_op(name)
        if kind is None:
            raise UsageError(f"no op is called '{name}'{suggestion(name, all_ops())}")
        for field in kind.schema.operands:
            for given in as_sequence(field, fields.get(field.name)):
                if not isinstance(given, Value):
                    got = type(given).__name__
                    raise TypeError(f"'{field.name}' of {name} needs a Value, got {got}")
        return self.insert(kind.create(**fields))

    def clone(self, op: OpT, mapping: dict[Value, Value] | None = None) -> OpT:
        return self.insert(op.clone(mapping))

    def value(self, op: Operation) -> Value:
        """Inserts an op with one result and gives that, or else gives what the op folds to."""
        self.block.insert(op, self.anchor)
        folded = fold(op)
        op.detach()
        if folded is None:
            return self.insert(op).results[0]
        op.erase()
        return self.materialize(folded[0])

    def materialize(self, folded: Value | Attribute) -> Value:
        if isinstance(folded, Value):
            return folded
        type_ = attribute_type(folded)
        assert type_
        return self.insert(op_class("arith.constant")((), [type_], {"value": folded})).results[0]

    def constant(self, number: float, type_: Type = INDEX) -> Value:
        return self.materialize(constant_attribute(number, type_))

    def index(self, size: OpFoldResult) -> Value:
        return self.constant(size) if isinstance(size, int) else size
