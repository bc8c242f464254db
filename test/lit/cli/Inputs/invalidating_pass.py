from dimopt.ir import ReturnLike
from dimopt.passes.base import Pass
from dimopt.passes.table import register_pass


@register_pass("invalidate")
class Invalidate(Pass):
    """Makes each function return nothing, whatever its type says."""

    def run_on(self, op, context):
        for each in op.find(ReturnLike):
            each.set_operands([])
