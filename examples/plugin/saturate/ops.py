"""A dialect of two ops."""

from dimopt.ir import BLOCKING, FOLD, PURE, IntegerType, Operand, Operation, Result, TensorType


class AddOp(Operation, name="saturate.add"):
    """The unsigned sum, or the largest value of the type if the sum does not fit."""

    lhs = Operand(like="result")
    rhs = Operand(like="result")
    result = Result(IntegerType)

    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {FOLD}


class ClampOp(Operation, name="saturate.clamp"):
    """Each element of a tensor, limited to the range from 0 to 1."""

    input = Operand(like="result")
    result = Result(TensorType)

    syntax = "$input attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {BLOCKING}
