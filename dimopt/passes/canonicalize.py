"""The `canonicalize` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.rewrite.driver import apply_patterns


class Canonicalize(Pass):
    """Folds constants, simplifies shapes and control flow, and removes dead code.

    Integer folds wrap at their width, and float folds round in their type. An op whose result
    would be undefined, such as a division by zero, is left alone. Each constant is kept once, at
    the top of its function. The options that tune upstream's driver, such as `top-down` and
    `max-iterations`, are accepted and have no effect.

    ```mlir
    func.func @main(%n: index) -> index {
      %c0 = arith.constant 0 : index
      %empty = tensor.empty(%n) : tensor<?x4xf32>
      %rows = tensor.dim %empty, %c0 : tensor<?x4xf32>
      %same = arith.addi %rows, %c0 : index
      return %same : index
    }
    ```
    """

    tolerated = (
        "max-iterations",
        "max-num-rewrites",
        "region-simplify",
        "test-convergence",
        "top-down",
    )

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, apply_patterns(op))
