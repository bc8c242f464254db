"""The `assume-dims` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.lattice import INDEX_WIDTH
from dimopt.ir import FunctionLike, Operation, UsageError, entry_function
from dimopt.passes.base import Context, FunctionPass, Option, non_negative, one_of, positive
from dimopt.transforms.assume import Claim, state_claim


class AssumeDims(FunctionPass):
    """States a range and a divisor for a dim, an axis of an argument, or an integer argument.

    The argument may be a tensor, a memref, a `!hal.buffer_view` that the function imports, or an
    integer, which is read as unsigned. For several facts, give the pass several times.

    The promise is checked at run time, so a wrong input stops the program with a message. A
    `func.func` gets `cf.assert`s, which stock `mlir-opt` reads. A `util.func` gets
    `util.status.check_ok`s, which IREE keeps at every optimization level, followed by the
    `util.assume.int` and `flow.tensor.tie_shape` that IREE's own analysis reads.

    A promise that contradicts what the function already assumes or checks is an error.

    ```mlir
    // options: argument=0 axis=0 multiple-of=16 max=4096
    func.func @main(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
      %twice = arith.addf %x, %x : tensor<?x4xf32>
      return %twice : tensor<?x4xf32>
    }
    ```
    """

    keeps_meaning = False

    function = Option(
        str, "", "The function's name. By default `main`, or else the only public one."
    )
    dim = Option(str, "", "A dim by its name in `--shapes`, such as `s1`, on all its arguments.")
    argument = Option[int | None](non_negative, None, "The argument's position. By default 0.")
    axis = Option[int | None](
        non_negative, None, "The axis. By default, the argument's only dynamic one."
    )
    multiple_of = Option[int | None](positive, None, "A divisor of the size.")
    min = Option[int | None](non_negative, None, "The smallest size that is allowed.")
    max = Option[int | None](non_negative, None, "The largest size that is allowed.")
    form = Option(
        one_of("auto", "assert", "assume"),
        "auto",
        "`assert` writes only the run-time check. `assume` writes only the assumption, so that a "
        "wrong input is undefined behaviour. `auto` checks, and in a `util.func` also assumes.",
    )

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        claim = Claim(self.min, self.max, self.multiple_of)
        if claim == (None, None, None):
            raise UsageError("it needs at least one of multiple-of, min and max")
        if not claim.facts(INDEX_WIDTH):
            raise UsageError(f"no size is {claim}")
        function = entry_function(_holder_of(targets), self.function)
        for argument, axis in self._places(function):
            subject = state_claim(
                function,
                argument,
                axis,
                claim,
                checks=self.form != "assume",
                assumes=self.form == "assume"
                or (self.form == "auto" and function.name == "util.func"),
            )
            context.explain(function.location, f"{subject} is taken to be {claim}")

    def _places(self, function: FunctionLike) -> Sequence[tuple[int, int | None]]:
        if not self.dim:
            return [(self.argument or 0, self.axis)]
        if self.argument is not None or self.axis is not None:
            raise UsageError("it takes either dim, or argument and axis")
        from dimopt.analysis.shapes import Shapes, find_dims

        return find_dims(Shapes(function), [self.dim])[0].places


def _holder_of(functions: Sequence[FunctionLike]) -> Operation:
    """The innermost op that holds them all."""
    first = functions[0]
    return next(op for op in (first, *first.ancestors()) if op.contains(functions[-1]))
