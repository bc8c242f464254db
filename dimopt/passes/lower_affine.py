"""The `lower-affine` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.lowering.affine import lower_affine
from dimopt.passes.base import Context, Pass


class LowerAffine(Pass):
    """Replaces the affine dialect with arith, scf, memref and vector.

    `floordiv`, `ceildiv` and `mod` keep their rounding for negative operands. `linearize_index`
    and `delinearize_index` are lowered too. A constant divisor that is not positive, an index
    vector, and an affine op that dimopt does not define, such as `affine.dma_wait`, are errors.

    ```mlir
    func.func @main(%n: index, %buffer: memref<?xindex>) {
      affine.for %i = 0 to %n {
        %rest = affine.min affine_map<(d0)[s0] -> (s0 - d0, 16)>(%i)[%n]
        affine.store %rest, %buffer[%i] : memref<?xindex>
      }
      return
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, lower_affine(op))
