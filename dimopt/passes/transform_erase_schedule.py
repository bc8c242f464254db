"""The `transform-erase-schedule` pass."""

from __future__ import annotations

from dimopt.dialects.transform.ops import HOLDS_SEQUENCES
from dimopt.ir import Operation
from dimopt.passes.base import Context, ModulePass
from dimopt.rewrite import Rewriter


class TransformEraseSchedule(ModulePass):
    """Erases the transform scripts, and the modules that held nothing else.

    ```mlir
    module attributes {transform.with_named_sequence} {
      func.func @main() {
        return
      }
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        transform.yield
      }
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        ops, erased = op.walk(), 0
        for each in reversed(ops):
            outer = each.parent_op
            is_script = _is_step(each) and not (outer and _is_step(outer)) and not each.is_used
            held_scripts = each.attributes.pop(HOLDS_SEQUENCES, None) is not None
            is_spent = held_scripts and each.name == "builtin.module" and len(each.walk()) == 1
            if each is not op and (is_script or is_spent):
                Rewriter.before(each).erase(each)
                erased += is_script
        context.count(op, {"script": erased} if erased else {})


def _is_step(op: Operation) -> bool:
    return op.name.startswith("transform.")
