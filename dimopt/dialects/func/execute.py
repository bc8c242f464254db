"""Calls at run time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.func.ops import CallIndirectOp, CallOp, ConstantOp
from dimopt.interp import CannotRunError, Frame
from dimopt.interp.errors import Divergence
from dimopt.interp.plans import holds_vectors, lanewise
from dimopt.ir import EXECUTE, CallLike, FunctionLike, Value


@EXECUTE.model(CallOp)
@lanewise
@holds_vectors
def call(op: CallLike, frame: Frame) -> list[Any]:
    function = op.target()
    if function is None:
        raise CannotRunError(f"cannot be run: the file does not define @{op.callee}")
    return _enter(frame, function, op.arguments)


@EXECUTE.model(ConstantOp)
def function_value(op: ConstantOp, frame: Frame) -> FunctionLike:
    function = op.target()
    if function is None:
        raise CannotRunError(f"cannot be run: the file does not define @{op.value}")
    return function


@EXECUTE.model(CallIndirectOp)
@holds_vectors
def indirect_call(op: CallIndirectOp, frame: Frame) -> list[Any]:
    function = frame[op.callee]
    if not isinstance(function, FunctionLike):
        raise CannotRunError("cannot be run: its callee is not a function of this file")
    return _enter(frame, function, op.arguments)


def _enter(frame: Frame, function: FunctionLike, arguments: Sequence[Value]) -> list[Any]:
    if function.is_declaration and not function.function_type.results:
        from dimopt.dialects.func.runner_utils import printer_named

        if printer := printer_named(function.symbol or ""):
            if frame.lanes is not None:
                raise Divergence
            printer(frame, arguments)
            return []
    return frame.call(function, frame.all(arguments))
