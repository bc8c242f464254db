"""The `sccp` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.transforms.sccp import propagate_constants


class Sccp(Pass):
    """Propagates constants through branches, loops and calls.

    A value is taken to be constant until something shows that it is not, and a branch that is never
    taken shows nothing. So this finds constants that `canonicalize` misses, such as one that goes
    round a loop. A private function's argument is constant if every call passes the same one. Only
    values are replaced; run `canonicalize` afterwards to remove the code that is left dead.

    ```mlir
    func.func @main(%n: index) -> i32 {
      %c1 = arith.constant 1 : index
      %one = arith.constant 1 : i32
      %power = scf.for %i = %c1 to %n step %c1 iter_args(%x = %one) -> i32 {
        %square = arith.muli %x, %x : i32
        scf.yield %square : i32
      }
      return %power : i32
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, propagate_constants(op))
