"""The types of a script's values, and what all of its ops share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar

from dimopt.ir import SINCE_MLIR19, Constraint, OpaqueType, Operation, Type, Value
from dimopt.ir.interned import PLAIN, format_pieces

_HANDLES = ("transform.any_op", "transform.op", "pdl.operation")
_PARAMS = ("transform.param", "transform.any_param", "transform.type", "transform.affine_map")


def is_handle(type_: Type) -> bool:
    """Whether its values stand for lists of ops."""
    return isinstance(type_, OpaqueType) and type_.name in _HANDLES


def is_param(type_: Type) -> bool:
    """Whether its values stand for lists of attributes."""
    if isinstance(type_, OpaqueType) and type_.name == "transform.param":
        integer = re.fullmatch(r"[su]?i(\d\d?)", restriction(type_))
        return integer is not None and int(integer[1]) <= 64
    return isinstance(type_, OpaqueType) and type_.name in _PARAMS


def restriction(type_: Type) -> str:
    """The `x` of `!transform.op<"x">` or `!transform.param<x>`; nothing for other types."""
    body = type_.body if isinstance(type_, OpaqueType) else ()
    return format_pieces(body, PLAIN)[1:-1].strip('"')


def _is_script_type(type_: Type) -> bool:
    name = type_.name if isinstance(type_, OpaqueType) else ""
    return is_param(type_) if name in _PARAMS else is_handle(type_) or name.startswith("transform.")


HANDLE: Constraint[Type] = Constraint("TransformHandleTypeInterface instance", is_handle)
PARAM: Constraint[Type] = Constraint("TransformParamTypeInterface instance", is_param)
SIZES: Constraint[Type] = Constraint(
    "transform any param type or any handle type", lambda type_: is_handle(type_) or is_param(type_)
)
ANY_VALUE: Constraint[Type] = Constraint("any transform handle or parameter", _is_script_type)


class TransformOp(Operation):
    """A step of a script."""

    known_in = SINCE_MLIR19
    allows_repeated_targets: ClassVar[bool] = False
    """Whether a handle that it consumes may hold one op several times."""

    def consumed_operands(self) -> Sequence[int]:
        """The positions of the handles whose ops it may destroy, so that no later step may use."""
        return ()


class ConsumingOp(TransformOp):
    """A step that consumes its first operand."""

    def consumed_operands(self) -> Sequence[int]:
        return (0,)


def consumers_of(value: Value) -> list[Operation]:
    return [
        user
        for user in value.users
        if isinstance(user, TransformOp)
        and any(user.operands[position] is value for position in user.consumed_operands())
    ]
