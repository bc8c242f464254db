"""The `int-range-optimizations` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts import Facts
from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, FunctionPass
from dimopt.transforms.int_range_optimizations import apply_decisions, decide


class IntRangeOptimizations(FunctionPass):
    """Simplifies integer ops from the known ranges and divisors of their operands.

    An integer that can have only one value becomes a constant. Examples are the remainder of a
    known multiple, and a comparison of ranges that do not overlap. An op that cannot change its
    operand is removed, such as a minimum whose winner is known, the rounding of a known multiple,
    or a cast to a narrower type and back. A signed op becomes unsigned if its operands cannot be
    negative.

    Integers wrap, so `(3 * x) % 3` is folded only if the range of `x` rules out an overflow.
    Assumptions are kept, and dead code is left for `canonicalize`.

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
