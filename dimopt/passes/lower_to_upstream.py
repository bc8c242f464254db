"""The `lower-to-upstream` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.lowering.to_upstream import lower_to_upstream
from dimopt.passes.base import Context, ModulePass, Option, flag


class LowerToUpstream(ModulePass):
    """Turns an IREE module into one that stock mlir-opt 22 reads and can compile.

    `util` functions become `func` functions, and loads of globals that are never written become
    constants. Buffer views become tensors and fences are removed, so `@main` and `@main$async` end
    up as one plain `@main`. Assumptions, shape ties, barriers and IREE's attributes are dropped.
    Attention becomes linalg ops, and the other `iree_linalg_ext` ops become loops.
    `linalg.pack` and `linalg.unpack`, which stock MLIR cannot bufferize, become pads, reshapes and
    transposes.

    An op with no upstream equivalent is an error. That covers globals that are written,
    initializers, executables and their bindings, `hal.tensor.alias`, `check` ops, and IREE's tensor
    encodings.

    ```mlir
    // options: assert-assumptions
    util.global private @bias = dense<[1.0, 2.0]> : tensor<2xf32>
    util.func public @main(%view: !hal.buffer_view, %n: index) -> !hal.buffer_view {
      %even = util.assume.int %n<udiv = 2> : index
      %x = hal.tensor.import %view : !hal.buffer_view -> tensor<2xf32>
      %bias = util.global.load @bias : tensor<2xf32>
      %sum = arith.addf %x, %bias : tensor<2xf32>
      %out = hal.tensor.export %sum : tensor<2xf32> -> !hal.buffer_view
      util.return %out : !hal.buffer_view
    }
    ```
    """

    assert_assumptions = Option(
        flag,
        False,
        "Keep each `util.assume.int` and `flow.tensor.tie_shape` whose result is sure to be used "
        "as a `cf.assert`.",
    )

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, lower_to_upstream(op, self.assert_assumptions))
