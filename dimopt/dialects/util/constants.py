"""The base of IREE's ops that give the value of an attribute, but that passes do not fold."""

from __future__ import annotations

from typing import ClassVar

import dimopt.dialects.arith.ops  # noqa: F401 (it defines `TypedValue`)
from dimopt.ir import (
    EXECUTE,
    SINCE_MLIR19,
    Attr,
    Operation,
    Result,
    ShapedType,
    Type,
    attribute_type,
    shapes_compatible,
)
from dimopt.syntax.kinds import ANY


def can_hold(declared: Type, given: Type | None) -> bool:
    """Whether a value of type `given` is also one of type `declared`, as far as the types show."""
    if isinstance(declared, ShapedType) and isinstance(given, type(declared)):
        return declared.element is given.element and shapes_compatible(declared.shape, given.shape)
    return declared is given


class ValueOp(Operation):
    value = Attr(ANY)
    result = Result()

    syntax = "attr-dict custom<TypedValue>($value, $result)"
    known_in = SINCE_MLIR19
    promises = {EXECUTE}
    may_hide_sizes: ClassVar[bool] = False

    def verify(self) -> None:
        declared, given = self.result.type, attribute_type(self.value)
        if not (can_hold(declared, given) if self.may_hide_sizes else declared is given):
            raise self.error(f"value does not have the result's type '{declared}'")
