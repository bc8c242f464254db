"""Folding: finding that an op's results are values that already exist, or constants.

A `FOLD` model changes nothing. It returns None, or for each result a value of the same type or an
attribute that `arith.constant` can hold; for one result, the list may be left out.
"""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir.attributes import Attribute, attribute_type
from dimopt.ir.interfaces import FOLD
from dimopt.ir.operation import Operation
from dimopt.ir.types import IntegerType, Type
from dimopt.ir.values import Value

Folded = Value | Attribute | Sequence[Value | Attribute] | None


def fold(op: Operation) -> Sequence[Value | Attribute] | None:
    """The answer of the op's first model that has one."""
    for model in FOLD.all_of(op):
        folded: Folded = model(op)
        if folded is not None:
            parts = (folded,) if isinstance(folded, Value | Attribute) else folded
            if all(map(_can_replace, op.results, parts)):
                return parts
    return None


def _can_replace(result: Value, part: Value | Attribute) -> bool:
    if isinstance(part, Value):
        # In unreachable code an op may use its own result.
        return part.type is result.type and part.op is not result.op
    return can_materialize(part, result.type)


def can_materialize(attribute: Attribute, type_: Type) -> bool:
    """Whether `arith.constant` can give it as a value of that type. It has no `ui8` or `si8`."""
    has_sign = isinstance(type_, IntegerType) and type_.signedness
    return attribute_type(attribute) is type_ and not has_sign
