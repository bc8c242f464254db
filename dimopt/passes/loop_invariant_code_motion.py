"""The `loop-invariant-code-motion` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.transforms.loop_invariant_code_motion import hoist_from_all_loops


class LoopInvariantCodeMotion(Pass):
    """Moves ops that give the same value in every iteration out of their loops.

    A loop may run no iterations, so an op is moved only if running it is always safe. It stays in
    the loop if it touches memory, if it may never finish, or if it may trap, as a division by a
    value that may be zero does.

    ```mlir
    func.func @main(%n: index, %a: index, %b: index) -> index {
      %c1 = arith.constant 1 : index
      %total = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %a) -> index {
        %product = arith.muli %a, %b : index
        %quotient = arith.divui %product, %b : index
        %next = arith.addi %sum, %quotient : index
        scf.yield %next : index
      }
      return %total : index
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        moved = hoist_from_all_loops(op)
        context.count(op, {"hoisted op": moved} if moved else {})
