"""A model for an op of another dialect."""

from dimopt.dialects.arith.ops import AddIOp, ShLIOp
from dimopt.ir import I32
from dimopt.rewrite import Miss, Outcome, Rewriter, pattern


@pattern(AddIOp)
def doubling_as_shift(op: AddIOp, rewriter: Rewriter) -> Outcome:
    """x + x -> x << 1"""
    if op.lhs is not op.rhs or op.result.type is not I32:
        return Miss("it does not double an i32")
    return ShLIOp.create(lhs=op.lhs, rhs=rewriter.constant(1, I32), result=I32)
