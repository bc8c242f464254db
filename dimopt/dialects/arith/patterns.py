"""The identities that whole families of arith ops share. It imports the other arith patterns."""

from __future__ import annotations

from dimopt.dialects.arith import comparison_patterns, float_patterns, integer_patterns, ops
from dimopt.dialects.arith.base import Elementwise, FloatBinary, IntegerBinary
from dimopt.dialects.arith.matching import can_be_constant
from dimopt.ir import COMMUTATIVE, FOLD, Operation, constant_of
from dimopt.ir.interfaces import defer_models
from dimopt.ir.registry import op_class
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

__all__ = ["comparison_patterns", "float_patterns", "integer_patterns"]

defer_models(
    __name__,
    cast_patterns="""
        arith.bitcast arith.extsi arith.extui arith.index_cast arith.index_castui
        arith.truncf arith.trunci
    """,
    extended_patterns="""
        arith.addui_extended arith.subui_extended arith.mulsi_extended arith.mului_extended
    """,
)

_COMMUTATIVE = [
    kind
    for kind in vars(ops).values()
    if isinstance(kind, type) and issubclass(kind, Elementwise) and COMMUTATIVE in kind.traits
]

_NO_CONSTANT_FIRST = Miss("the left operand is not the only constant")
_NO_POISON = Miss("no operand is poison")


@FOLD.model(ops.AndIOp, ops.OrIOp, ops.MaxSIOp, ops.MinSIOp, ops.MaxUIOp, ops.MinUIOp)
@FOLD.model(ops.MaximumFOp, ops.MinimumFOp, ops.MaxNumFOp, ops.MinNumFOp)
def idempotent(op: IntegerBinary | FloatBinary) -> Folded:
    """x op x -> x"""
    return op.lhs if op.lhs is op.rhs else None


@pattern(*_COMMUTATIVE)
def constant_to_the_right(op: Operation, rewriter: Rewriter) -> Outcome:
    """c + x -> x + c"""
    lhs, rhs = op.operands
    if not constant_of(lhs) or constant_of(rhs):
        return _NO_CONSTANT_FIRST
    rewriter.set_operands(op, (rhs, lhs))
    return DONE


@pattern(Elementwise)
def poison_operand(op: Elementwise, rewriter: Rewriter) -> Outcome:
    """x + poison -> poison, and so for any elementwise op; select(c, x, poison) -> x."""
    for place, operand in enumerate(op.operands):
        if operand.op and operand.op.name == "ub.poison":
            if isinstance(op, ops.SelectOp) and place:
                return op.true_value if operand is op.false_value else op.false_value
            if all(map(can_be_constant, op.result_types)):
                poison = op_class("ub.poison")
                return [rewriter.value(poison((), [type_])) for type_ in op.result_types]
    return _NO_POISON
