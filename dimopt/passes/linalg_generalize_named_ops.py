"""The `linalg-generalize-named-ops` pass."""

from __future__ import annotations

from collections import Counter

from dimopt.dialects.linalg.build import generalize
from dimopt.dialects.linalg.ops import GenericOp, LinalgOp
from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.rewrite import Rewriter


class LinalgGeneralizeNamedOps(Pass):
    """Turns each named linalg op into the `linalg.generic` that it stands for.

    `softmax`, `pack` and `unpack` are left alone, because none of them is a single loop nest.

    ```mlir
    func.func @main(%a: tensor<8xi8>, %b: tensor<8xi8>, %sum: tensor<i32>) -> tensor<i32> {
      %0 = linalg.dot ins(%a, %b : tensor<8xi8>, tensor<8xi8>)
                      outs(%sum : tensor<i32>) -> tensor<i32>
      return %0 : tensor<i32>
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        named = [each for each in op.find(LinalgOp) if not isinstance(each, GenericOp)]
        for each in reversed(named):  # Inner ops first, as a body is cloned.
            rewriter = Rewriter.before(each)
            rewriter.replace(each, rewriter.insert(generalize(each)).results)
        context.count(op, Counter(each.name for each in named))
