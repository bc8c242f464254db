"""The `simplify-bounds` pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from dimopt.analysis.bounds import ValueBounds
from dimopt.analysis.bounds.backoff import Backoff
from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, FunctionPass
from dimopt.rewrite import Rewriter
from dimopt.rewrite.driver import apply_patterns
from dimopt.transforms.bound_simplification import plan


class SimplifyBounds(FunctionPass):
    """Uses relations between values to simplify minimums, maximums, comparisons and guards.

    Unlike `int-range-optimizations`, it relates values to each other. For example, `min(8, n - i)`
    is 8 if `i < n` and both are multiples of 8. It also makes a size static if it can have only one
    value. Each function that it changes is then canonicalized.

    It relies on an `arith` sum or product only where that cannot overflow, and it looks back over a
    limited number of values for each question. See [bounds](bounds.md).

    ```mlir
    func.func @main(%t: tensor<?xf32>, %tiles: index, %x: f32) -> tensor<?xf32> {
      %c0 = arith.constant 0 : index
      %c8 = arith.constant 8 : index
      %n = affine.apply affine_map<()[s0] -> (s0 * 8)>()[%tiles]
      %r = scf.for %i = %c0 to %n step %c8 iter_args(%out = %t) -> tensor<?xf32> {
        %size = affine.min affine_map<(d0)[s0] -> (8, s0 - d0)>(%i)[%n]
        %tile = tensor.splat %x[%size] : tensor<?xf32>
        %next = tensor.insert_slice %tile into %out[%i] [%size] [1]
            : tensor<?xf32> into tensor<?xf32>
        scf.yield %next : tensor<?xf32>
      }
      return %r : tensor<?xf32>
    }
    ```
    """

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        # The facts look into callers, so no function changes until all have been asked about.
        bounds = ValueBounds([targets[0], *targets[0].ancestors()][-1])
        backoff = Backoff(bounds.facts)
        plans = [
            [*plan(bounds, backoff, function, explains=context.explains)] for function in targets
        ]
        for function, decisions in zip(targets, plans, strict=True):
            hits: Counter[str] = Counter()
            for op, kind, reason, rewrite in decisions:
                message = f"{op.name}: {reason}"
                context.explain(op.location, message, kind=kind, changed=rewrite is not None)
                hits[f"decided {kind}"] += rewrite is not None
            # Backwards, so that the ops in a region are done before the region may be dropped.
            for decision in reversed(decisions):
                if decision.rewrite:
                    decision.rewrite(Rewriter.before(decision.op))
            if hits.total():
                apply_patterns(function)
            context.count(function, +hits)
