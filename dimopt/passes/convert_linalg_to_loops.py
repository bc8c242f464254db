"""The `convert-linalg-to-loops` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.lowering.linalg_to_loops import LINALG_TO_LOOPS, lower_each
from dimopt.passes.base import Context, Pass
from dimopt.rewrite import PatternSet
from dimopt.rewrite.driver import apply_patterns


class ConvertLinalgToLoops(Pass):
    """Turns each linalg op into `scf.for` loops over its elements.

    On memrefs the loops load and store elements, and on tensors they carry the result as an
    `iter_arg`. `softmax`, `pack` and `unpack` are lowered too. Reductions run in the order of their
    loops, so float results keep their bits. An index that is an expression becomes an
    `affine.apply`, which `lower-affine` can remove. The new ops are folded, and equal constants are
    merged.

    ```mlir
    func.func @main(%a: tensor<?x4xf32>, %x: tensor<4xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
      %0 = linalg.matvec ins(%a, %x : tensor<?x4xf32>, tensor<4xf32>)
                         outs(%y : tensor<?xf32>) -> tensor<?xf32>
      return %0 : tensor<?xf32>
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        hits = lower_each(op, LINALG_TO_LOOPS)
        if hits:
            apply_patterns(op, PatternSet("folds only"))
        context.count(op, hits)
