"""A dialect of one op."""

from dimopt.ir import FOLD, PURE, IntegerType, Operand, Operation, Result


class AddOp(Operation, name="saturate.add"):
    """The unsigned sum, or the largest value of the type if the sum does not fit."""

    lhs = Operand(like="result")
    rhs = Operand(like="result")
    result = Result(IntegerType)

    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {FOLD}
