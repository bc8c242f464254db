"""The `resolve-shaped-type-result-dims` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.rewrite.driver import apply_patterns
from dimopt.transforms.result_dims import RESULT_DIMS


class ResolveShapedTypeResultDims(Pass):
    """Computes each `dim` of an op's result from that op's operands.

    An op that was needed only for its shape is then erased, and constants are folded. As upstream
    does, this pass takes the size of a linalg op's result from the first operand that runs over the
    same loop. `canonicalize` takes it from the op's output operand instead.

    ```mlir
    func.func @main(%a: tensor<?x4xf32>, %b: tensor<4x?xf32>, %c: tensor<?x?xf32>) -> index {
      %c1 = arith.constant 1 : index
      %0 = linalg.matmul ins(%a, %b : tensor<?x4xf32>, tensor<4x?xf32>)
                         outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
      %columns = tensor.dim %0, %c1 : tensor<?x?xf32>
      return %columns : index
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, apply_patterns(op, RESULT_DIMS).hits)
