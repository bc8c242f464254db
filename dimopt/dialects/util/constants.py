"""The base of IREE's ops that give the value of an attribute, but that passes do not fold."""

from __future__ import annotations

from typing import Any

from dimopt.ir import (
    SINCE_MLIR19,
    Attr,
    Operation,
    Result,
    ShapedType,
    Type,
    attribute_type,
    shapes_compatible,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import ANY


def can_hold(declared: Type, given: Type | None) -> bool:
    """Whether a value of type `given` is also one of type `declared`, as far as the types show."""
    if isinstance(declared, ShapedType) and isinstance(given, type(declared)):
        return declared.element is given.element and shapes_compatible(declared.shape, given.shape)
    return declared is given


class ValueWithType(Directive):
    """An attribute, whose type is that of a result."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, value = parser.position, parser.attribute()
        type_ = attribute_type(value)
        if type_ is None:
            raise parser.error("expected a typed attribute", at)
        draft.set(self.names[0], value)
        draft.types[self.names[1]] = [type_]

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(getattr(op, self.names[0])))


class ValueOp(Operation):
    value = Attr(ANY)
    result = Result()

    syntax = "attr-dict custom<ValueWithType>($value, $result)"
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        if not can_hold(self.result.type, attribute_type(self.value)):
            raise self.error(f"value does not have the result's type '{self.result.type}'")
