"""The `int-range-optimizations` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts import Facts
from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, FunctionPass
from dimopt.transforms.int_range_optimizations import apply_decisions, decide


class IntRangeOptimizations(FunctionPass):
    """Folds what ranges and divisors decide, and makes signed ops unsigned where that is safe.

    An integer that can have only one value becomes a constant: a remainder of a multiple, a
    comparison of ranges that do not overlap. An op that cannot change its operand goes: a minimum
    or maximum that is decided, a remainder of a smaller number, rounding a multiple, a cast there
    and back. Integers wrap, so `(3 * x) % 3` stays unless the range of `x` rules wrapping out.
    Assumptions are kept, and dead code is left to `canonicalize`.

    ```mlir
    func.func @main(%x: index) -> (index, index, index) {
      %c8 = arith.constant 8 : index
      %n = util.assume.int %x<umin = 16, umax = 4096, udiv = 16> : index
      %rest = arith.remsi %n, %c8 : index
      %most = arith.maxsi %n, %c8 : index
      %tiles = arith.divsi %n, %c8 : index
      return %rest, %most, %tiles : index, index, index
    }
    ```
    """

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        facts = Facts.around(targets)
        plans = [decide(function, facts, context.explains) for function in targets]
        for function, decisions in zip(targets, plans, strict=True):
            for decision in decisions:
                context.explain(decision.value.location, decision.reason, rule=decision.rule)
            context.count(function, apply_decisions(function, decisions))
