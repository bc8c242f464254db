"""The `cse` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, Pass
from dimopt.rewrite.cse import eliminate_common_subexpressions


class Cse(Pass):
    """Merges ops that compute the same, and removes dead ones.

    An op is replaced by an equal one that dominates it, with regions compared whole and the
    operands of a commutative op in either order. Reads of memory are merged only within a block,
    with no write between them.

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
