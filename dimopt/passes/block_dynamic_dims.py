"""The `block-dynamic-dims` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts import Facts
from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, FunctionPass, Option, flag, op_name, positive, words
from dimopt.transforms.blocking.plan import LARGEST_FACTOR, Plan, Policy
from dimopt.transforms.blocking.rebuild import rebuild


def _op_names(text: str) -> tuple[str, ...]:
    return tuple(map(op_name, words(text)))


class BlockDynamicDims(FunctionPass):
    """Turns each `?` that is known to be a multiple of N into `?xN`.

    It rebuilds linalg and attention ops over the blocked types, along with the ops that carry
    tensors between them. A reshape is inserted only where a tensor meets an op that cannot be
    blocked. Function signatures do not change. See [blocking](blocking.md).

    ```mlir
    func.func @main(%n: index, %x: f32) -> tensor<?xf32> {
      %size = util.assume.int %n<umin = 16, umax = 4096, udiv = 16> : index
      %empty = tensor.empty(%size) : tensor<?xf32>
      %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
      return %filled : tensor<?xf32>
    }
    ```
    """

    max_factor = Option(positive, LARGEST_FACTOR, "The largest N to use, up to 65536.")
    ops: Option[tuple[str, ...]] = Option(
        _op_names, (), "Block only these ops, as in linalg.matmul,linalg.fill."
    )
    reductions = Option(flag, True, "Also block the axes that an op reduces over.")

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        facts, policy = Facts.around(targets), Policy(self.max_factor, self.ops, self.reductions)
        # Facts cross calls, so every plan is made before any function changes.
        plans = [Plan(function, facts, policy) for function in targets]
        verdicts = [verdict for plan in plans for each in plan.classes for verdict in each]
        blocked = sum(verdict.factor > 1 for verdict in verdicts)
        if context.explains:
            from dimopt.analysis.shapes.names import ModuleShapes
            from dimopt.transforms.blocking.report import describe

            names = ModuleShapes(targets[0])
            for remark in (remark for plan in plans for remark in describe(plan, names)):
                context.explain(remark.location, remark.message, **remark.details)
            summary = f"blocked {blocked} of {len(verdicts)} dynamic loops"
            context.explain(targets[0].location, summary, blocked=blocked, dynamic=len(verdicts))
        for function, plan in zip(targets, plans, strict=True):
            if plan.factors:
                rebuild(function, plan)
        context.statistics.update({"blocked loop": blocked} if blocked else {})
