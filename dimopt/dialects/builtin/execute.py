"""Running a cast that a conversion has left behind."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.builtin.ops import UnrealizedConversionCastOp
from dimopt.interp import CannotRunError, Frame
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE, I64, INDEX, Type


def _held_as(types: tuple[Type, ...]) -> list[Type]:
    return [I64 if type_ is INDEX else type_ for type_ in types]


@EXECUTE.model(UnrealizedConversionCastOp)
@lanewise
def unrealized_cast(op: UnrealizedConversionCastOp, frame: Frame) -> list[Any]:
    """It has a meaning only between types that are held alike."""
    if _held_as(op.operand_types) != _held_as(op.result_types):
        raise CannotRunError("cannot be run: nothing says how to convert between its types")
    return frame.all(op.operands)
