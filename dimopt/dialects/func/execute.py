"""Calls at run time."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.func.ops import CallOp
from dimopt.interp import CannotRunError, Frame
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE, CallLike


@EXECUTE.model(CallOp)
@lanewise
def call(op: CallLike, frame: Frame) -> list[Any]:
    function = op.target()
    if function is None:
        raise CannotRunError(f"cannot be run: the file does not define @{op.callee}")
    return frame.call(function, frame.all(op.arguments))
