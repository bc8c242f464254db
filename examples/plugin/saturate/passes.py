"""A pass."""

from dimopt.dialects.arith.ops import AddUIExtendedOp, SelectOp
from dimopt.ir import Operation
from dimopt.passes.base import Context, FunctionPass
from dimopt.passes.table import register_pass
from dimopt.rewrite import Rewriter
from saturate.ops import AddOp


@register_pass("lower-saturate")
class LowerSaturate(FunctionPass):
    """Writes each saturating sum in arith."""

    def run_on(self, op: Operation, context: Context) -> None:
        for add in op.find(AddOp):
            rewriter, type_ = Rewriter.before(add), add.result.type
            wide = rewriter.insert(AddUIExtendedOp.create(lhs=add.lhs, rhs=add.rhs, sum=type_))
            largest = rewriter.constant(-1, type_)
            choice = SelectOp.create(
                condition=wide.overflow, true_value=largest, false_value=wide.sum, result=type_
            )
            rewriter.replace(add, rewriter.insert(choice).results)
