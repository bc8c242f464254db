"""The `pad-dynamic-dims` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.shapes import Shapes, find_dims
from dimopt.ir import Operation, entry_function
from dimopt.passes.base import Context, EntryPass, Option, flag, positive, words
from dimopt.transforms.padding.function import PaddedCopy, pad_function, prepare


class PadDynamicDims(EntryPass):
    """Rounds dims up to a multiple inside a function, whose signature and results stay the same.

    A tensor is padded where it enters and sliced where it leaves. In between, only the ops that
    would read the tail are repaired. An op that cannot be padded runs on the real tensors, and
    `--explain` says why. `block-dynamic-dims` then takes the padded axes. See
    [padding](padding.md).

    ```mlir
    // options: multiple=4
    func.func @main(%x: tensor<?xf32>, %start: tensor<f32>) -> tensor<f32> {
      %largest = linalg.reduce { arith.maximumf } ins(%x : tensor<?xf32>)
          outs(%start : tensor<f32>) dimensions = [0]
      return %largest : tensor<f32>
    }
    ```
    """

    multiple = Option(
        positive,
        16,
        "Round up to a multiple of this. With 1, sizes are only rebuilt from the dims.",
    )
    dims = Option[tuple[str, ...]](words, (), "The dims to pad, as in `s0,s1`. By default, all.")
    hostile_tail = Option(flag, False, "For tests: pad with NaN and huge integers instead of 0.")

    def run_on(self, op: Operation, context: Context) -> None:
        function = entry_function(op, self.function)
        shapes = prepare(function)
        dims = [dim for dim in find_dims(shapes, self.dims) or shapes.dims if not dim.is_fixed]
        multiples = {
            dim.name: self.multiple
            for dim in dims
            if self.multiple == 1 or dim.divisor % self.multiple
        }
        copy = pad_function(shapes, multiples, self.hostile_tail)
        if copy is None:
            context.explain(
                function.location, f"nothing is padded, as {why_unchanged(shapes, multiples)}"
            )
            return
        for name in multiples if self.multiple > 1 else ():
            message = f"{name} is padded to a multiple of {self.multiple}"
            context.explain(function.location, message, size=name, multiple=self.multiple)
        explain_copies([copy], function, context)


def why_unchanged(shapes: Shapes, chosen: object) -> str:
    if cause := shapes.conflict:
        return f"the '{cause.name}' on line {cause.location.line} fails in every run"
    if all(dim.is_fixed for dim in shapes.dims):
        return "the function's arguments have no dynamic dim"
    if not chosen:
        return "the dims already have the sizes that were asked for"
    return "no op at the top level of the function can be padded; `inline` may bring some there"


def explain_copies(copies: Sequence[PaddedCopy], function: Operation, context: Context) -> None:
    """Names each boundary once, however many copies have it."""
    for op, reason in {op: why for copy in copies for op, why in copy.boundaries.items()}.items():
        message = f"'{op.name}' is a boundary, and runs on real tensors, as {reason}"
        context.explain(op.location, message, op=op.name, reason=reason)
    context.count(function, sum((copy.counts for copy in copies[1:]), copies[0].counts))
