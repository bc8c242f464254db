"""What the arith ops compute. This shares no code with constant folding, which it tests."""

from __future__ import annotations

from dimopt.dialects.arith import execute_floats, execute_integers
from dimopt.dialects.arith.casts import BitcastOp
from dimopt.dialects.arith.ops import ConstantOp, SelectOp
from dimopt.interp import Array, Frame, Tensor
from dimopt.interp.dtypes import from_bits, to_bits
from dimopt.interp.elementwise import Elementwise
from dimopt.interp.plans import lanewise
from dimopt.interp.poison import Poison
from dimopt.interp.shapes import require_same_shape
from dimopt.interp.tensors import choose
from dimopt.ir import (
    EXECUTE,
    ContainerType,
    FloatType,
    IntegralType,
    element_type,
)


@EXECUTE.model(ConstantOp)
@lanewise
def constant(op: ConstantOp, frame: Frame) -> Tensor:
    return frame.machine.constant(op.value)


@EXECUTE.model(SelectOp)
@lanewise
def select(op: SelectOp, frame: Frame) -> object:
    condition, when_true, when_false = frame.all(op.operands)
    if isinstance(op.condition.type, ContainerType):
        for choice in (op.true_value, op.false_value):
            require_same_shape(frame, op.condition, choice)
    elif Poison in (type(when_true), type(when_false)):
        return when_true if frame.integer(op.condition, "a condition") else when_false
    elif not isinstance(op.result.type, IntegralType | FloatType):
        if isinstance(when_true, Tensor) and not condition.shape and not condition.is_defined:
            return Tensor.poison(when_true.shape, when_true.dtype)
        return when_true if frame.integer(op.condition, "a condition") else when_false
    return choose(condition, when_true, when_false)


def _bitcast(op: BitcastOp, frame: Frame, source: Array) -> Array:
    return from_bits(to_bits(source, element_type(op.source.type)), element_type(op.result.type))


EXECUTE.model(BitcastOp)(Elementwise(_bitcast))
for _kind, _model in (*execute_integers.MODELS.items(), *execute_floats.MODELS.items()):
    EXECUTE.model(_kind)(_model)
