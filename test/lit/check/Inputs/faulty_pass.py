"""A plug-in with a pass that is wrong on purpose."""

from dimopt.dialects.arith.ops import SubIOp
from dimopt.passes.base import FunctionPass
from dimopt.passes.table import register_pass


@register_pass("swap-subtractions")
class SwapSubtractions(FunctionPass):
    """Turns a - b into b - a."""

    def run_on(self, op, context):
        for subtraction in op.find(SubIOp):
            subtraction.set_operands(subtraction.operands[::-1])
