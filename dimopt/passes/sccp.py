"""The `sccp` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.transforms.sccp import propagate_constants


class Sccp(Pass):
    """Propagates constants through branches, loops and calls.

    The analysis is optimistic: it assumes that a value is constant until a path that can run shows
    otherwise. So it finds constants that `canonicalize` misses, such as one that a loop carries. A
    private function's argument is constant if every call passes the same constant. The pass only
    replaces values, so run `canonicalize` afterwards to remove the dead code.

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
