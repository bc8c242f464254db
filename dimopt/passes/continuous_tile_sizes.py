"""The `continuous-tile-sizes` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import AffineMap, ArrayAttr, Attribute, DictionaryAttr, FunctionLike, IntegerAttr
from dimopt.ir.affine import Const, Symbol
from dimopt.passes.base import Context, Option, integer
from dimopt.passes.structured_targets import TilingPass, refuse
from dimopt.transforms.tiling.plan import Chunk, continuous_plan, describe_plan
from dimopt.transforms.tiling.sizes import Sizes

PLAN = "dimopt.plan"


class ContinuousTileSizes(TilingPass):
    """Plans shrinking tiles that cover a loop, and records the plan on each op.

    After the target size come the powers of two below it, and a size that can never run is
    dropped. The plan is the attribute `dimopt.plan`, which `multiway-split` follows. For a dynamic
    extent its chunk sizes are a map from that extent.

    ```mlir
    // options: dimension=0 target-size=9
    func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
      %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
      return %r : tensor<25xf32>
    }
    ```
    """

    dimension = Option(integer, 0, "the loop to plan for, counted from 0")
    target_size = Option(integer, 0, "the largest tile")

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        ops, loop = self.candidates(targets), self.dimension
        if self.target_size <= 0:
            raise refuse(ops, targets, f"target-size must be positive, but is {self.target_size}")
        for op, known in self.choose(ops, lambda nest: nest.obstacle([loop]), context):
            sizes = Sizes(op)
            extent = sizes.settled(sizes.assume(Symbol(0), known[loop]))
            chunks = continuous_plan(sizes, extent, self.target_size)
            tiles = [chunk.tile for chunk in chunks]
            op.attributes[PLAN] = DictionaryAttr(
                {
                    "dimension": IntegerAttr(loop),
                    "tile_sizes": ArrayAttr(map(IntegerAttr, tiles)),
                    "chunk_sizes": _chunk_sizes(chunks),
                }
            )
            message = f"{op.name}, dimension {loop}: {describe_plan(chunks)}"
            context.explain(op.location, message, dimension=loop, tiles=tiles)


def _chunk_sizes(chunks: Sequence[Chunk]) -> Attribute:
    static = [IntegerAttr(size.value) for _, size in chunks if isinstance(size, Const)]
    if len(static) == len(chunks):
        return ArrayAttr(static)
    return AffineMap(0, 1, [chunk.size for chunk in chunks])
