"""The `test-affine-reify-value-bounds` pass."""

from __future__ import annotations

from dimopt.analysis.bounds.engine import THOROUGH, ValueBounds
from dimopt.ir import Diagnostic, FunctionLike, UnknownOp
from dimopt.ir.diagnostics import Severity
from dimopt.passes.base import Context, FunctionPass, Option, flag
from dimopt.transforms.bound_queries import compare, reify


class TestAffineReifyValueBounds(FunctionPass):
    """Answers `test.compare` ops, and replaces `test.reify_bound` ops with the bounds they ask for.

    A comparison gets the remark `true` or `false`. If neither can be proved it gets the error
    `unknown`, and the run goes on. A bound that cannot be found is an error that stops the run.
    Upper bounds are exclusive.

    As in upstream's pass, `index` arithmetic is assumed not to overflow, so `n + 1 > n` is true.
    Use this pass only to ask questions. `simplify-bounds` is the one that rewrites safely.

    ```mlir
    func.func @main(%t: tensor<?xf32>, %n: index, %x: f32) -> index {
      %padded = tensor.pad %t low[3] high[%n] {
      ^bb0(%i: index):
        tensor.yield %x : f32
      } : tensor<?xf32> to tensor<?xf32>
      %size = "test.reify_bound"(%padded) {dim = 0} : (tensor<?xf32>) -> index
      return %size : index
    }
    ```
    """

    keeps_meaning = False

    reify_to_func_args = Option(
        flag, False, "Give bounds over the function's arguments, not over the nearest values."
    )
    use_arith_ops = Option(flag, False, "Compute bounds with arith ops, not with affine.apply.")

    def run_on(self, op: FunctionLike, context: Context) -> None:
        bounds = ValueBounds(op, exact_index=True, effort=THOROUGH)
        reifications = []
        for query in op.find(UnknownOp):
            if query.name == "test.reify_bound":
                reifications.append(reify(bounds, query, to_arguments=self.reify_to_func_args))
            elif query.name == "test.compare":
                is_decided, answer = compare(bounds, query)
                severity: Severity = "remark" if is_decided else "error"
                context.emit(Diagnostic(severity, query.location, answer, is_fatal=False))
        # A bound may be given in terms of an earlier one, whose op must then still exist.
        for reification in reversed(reifications):
            reification.materialize(use_arith_ops=self.use_arith_ops)
        context.count(op, {"reified bound": len(reifications)} if reifications else {})
