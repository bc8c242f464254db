"""The `symbol-dce` pass."""

from __future__ import annotations

from dimopt.ir import Operation, symbol_name
from dimopt.passes.base import Context, ModulePass
from dimopt.rewrite import Rewriter
from dimopt.transforms.symbol_uses import dead_symbols


class SymbolDce(ModulePass):
    """Removes the private functions and variables that no public symbol uses.

    A mention in any attribute counts as a use, even on an op of an unknown dialect. A variable is
    kept if the function that initializes it has other effects.

    ```mlir
    util.global private @unused = 1 : i32
    util.global private @used = 2 : i32
    func.func private @only_calls_itself() {
      call @only_calls_itself() : () -> ()
      return
    }
    func.func @main() -> i32 {
      %x = util.global.load @used : i32
      return %x : i32
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        for symbol in dead_symbols(op):
            name = symbol_name(symbol)
            context.explain(symbol.location, f"removed @{name}: private and unused", symbol=name)
            context.statistics["dead symbol"] += 1
            Rewriter.before(symbol).erase(symbol)
