"""The `cse` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.rewrite.cse import eliminate_common_subexpressions


class Cse(Pass):
    """Merges ops that compute the same value, and removes dead ops.

    An op is replaced by an equal op that dominates it. Regions are compared in full, and the
    operands of a commutative op may be in either order. Two reads of memory are merged only if they
    are in one block and have no write between them.

    ```mlir
    func.func @main(%a: i32, %b: i32) -> (i32, i32) {
      %x = arith.addi %a, %b : i32
      %y = arith.addi %b, %a : i32
      return %x, %y : i32, i32
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        context.count(op, eliminate_common_subexpressions(op))
