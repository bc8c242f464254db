"""Running a cast that a conversion has left behind."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.builtin.ops import UnrealizedConversionCastOp
from dimopt.interp import CannotRunError, Frame, Tensor
from dimopt.interp.dtypes import wrap
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE, IntegralType, Type, Value, element_type, with_element


def _converted(frame: Frame, value: Value, type_: Type) -> Any:
    if value.type is type_:
        return frame[value]
    old, new = element_type(value.type), element_type(type_)
    if not (
        isinstance(old, IntegralType)
        and isinstance(new, IntegralType)
        and old.width == new.width
        and with_element(value.type, new) is type_
        and isinstance(source := frame[value], Tensor)
    ):
        raise CannotRunError(f"cannot be run: nothing says how '{value.type}' becomes '{type_}'")
    return Tensor(wrap(source.data, new), source.undefined)


@EXECUTE.model(UnrealizedConversionCastOp)
@lanewise
def unrealized_cast(op: UnrealizedConversionCastOp, frame: Frame) -> list[Any]:
    """It has a meaning only between equal types, or integers of one width."""
    if len(op.operands) != len(op.results):
        raise CannotRunError("cannot be run: it does not convert each value to one other")
    return [_converted(frame, *pair) for pair in zip(op.operands, op.result_types, strict=True)]
