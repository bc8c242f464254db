"""The `pack-contractions` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import FunctionLike
from dimopt.passes.base import Context, FunctionPass, Option, positive
from dimopt.transforms.packing import LEAST_SIDE, TILE, pack_contractions


class PackContractions(FunctionPass):
    """Packs the operands of large f32 contractions into tiles, for a CPU's vector registers.

    The innermost loops become static whatever the number of rows is. A weight is packed where it
    is defined, so that a compiler does it once, and the contraction becomes a `linalg.mmt4d`. Any
    other matrix whose rows are contiguous is read in place. Transposes and broadcasts of an operand
    fold into its packing. Each sum keeps its order. See [making a model faster](optimizing.md).

    ```mlir
    // options: least-side=16
    func.func @main(%a: tensor<?x16xf32>, %b: tensor<16x32xf32>, %c: tensor<?x32xf32>)
        -> tensor<?x32xf32> {
      %0 = linalg.matmul ins(%a, %b : tensor<?x16xf32>, tensor<16x32xf32>)
          outs(%c : tensor<?x32xf32>) -> tensor<?x32xf32>
      return %0 : tensor<?x32xf32>
    }
    ```
    """

    tile = Option(positive, TILE, "The number of rows and of columns in a tile.")
    least_side = Option(
        positive, LEAST_SIDE, "Leave a contraction with fewer columns, or a shorter sum, than this."
    )

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        reasons = {
            op: reason
            for function in targets
            for op, reason in pack_contractions(function, self.tile, self.least_side).items()
        }
        # The versions of a function have copies of one op, and each thing is said once.
        for location, name, reason in dict.fromkeys(
            (op.location, op.name, why) for op, why in reasons.items() if why
        ):
            context.explain(
                location, f"'{name}' is not packed, as {reason}", op=name, reason=reason
            )
        found = {op.location for op in reasons}
        packed = {op.location for op, reason in reasons.items() if not reason}
        if packed:
            message = (
                f"packed {len(packed)} of {len(found)} contractions into tiles of {self.tile} rows"
            )
            context.conclude(targets[0].location, message, packed=len(packed), found=len(found))
            context.statistics["packed contraction"] += sum(not why for why in reasons.values())
