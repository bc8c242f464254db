"""The index ops at run time, where an index has 64 bits."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.index import ops
from dimopt.interp import Frame, Tensor
from dimopt.interp.plans import lanewise, model_of
from dimopt.interp.tensors import index_scalar
from dimopt.ir import EXECUTE, INDEX, Operation


@EXECUTE.model(ops.ArithAlias)
@lanewise
def as_arith(op: ops.ArithAlias, frame: Frame) -> Any:
    prepared = frame.machine.prepared
    view = prepared.get(op) or prepared.setdefault(op, op.as_arith())
    return model_of(view)(view, frame)


@EXECUTE.model(ops.ConstantOp, ops.BoolConstantOp)
@lanewise
def constant(op: Operation, frame: Frame) -> Tensor:
    return frame.machine.constant(op.attributes["value"])


@EXECUTE.model(ops.SizeOfOp)
@lanewise
def size_of(op: ops.SizeOfOp, frame: Frame) -> Tensor:
    return index_scalar(INDEX.width)
