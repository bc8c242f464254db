"""What engines may assume of functions, calls, branches and assertions, in any dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from dimopt.ir.blocks import Region
from dimopt.ir.diagnostics import UsageError, suggestion
from dimopt.ir.operation import Operation
from dimopt.ir.symbols import is_private, lookup_symbol, symbol_name
from dimopt.ir.traits import Effect
from dimopt.ir.types import FunctionType
from dimopt.ir.values import Value


class FunctionLike(Operation):
    """An isolated op whose first region is code that is entered from outside."""

    if TYPE_CHECKING:

        @property
        def function_type(self) -> FunctionType: ...

    @property
    def code(self) -> Region:
        return self.regions[0]

    @property
    def symbol(self) -> str | None:
        """Its name; an initializer has none."""
        return symbol_name(self)

    @property
    def is_declaration(self) -> bool:
        return not self.code.blocks

    @property
    def is_public(self) -> bool:
        return self.symbol is not None and not is_private(self)

    def returns(self) -> list[ReturnLike]:
        return [block.last for block in self.code.blocks if isinstance(block.last, ReturnLike)]


class ReturnLike(Operation):
    """The terminator that leaves a function, giving all its operands as the results."""


class CallLike(Operation):
    """A direct call, whose results are those of the function."""

    if TYPE_CHECKING:

        @property
        def callee(self) -> str: ...
        @property
        def arguments(self) -> tuple[Value, ...]: ...

    def target(self) -> FunctionLike | None:
        function = lookup_symbol(self, self.callee)
        return function if isinstance(function, FunctionLike) else None


class LaunchLike(Operation):
    """An op that runs a function of another symbol table once for each point of a grid."""

    def launched(self) -> FunctionLike | None:
        """None if the file does not have it."""
        raise NotImplementedError


class BranchLike(Operation):
    """A terminator that passes some of its operands to each successor."""

    def successor_operands(self, index: int) -> tuple[Value, ...]:
        raise NotImplementedError

    def successor_taken(self, number_of: Callable[[Value], int | None]) -> int | None:
        """Which successor it goes to, if the operands that `number_of` knows decide that."""
        return None


class AssertLike(Operation):
    """An op that stops the program, which is not undefined behaviour, unless a check passes."""

    @property
    def condition(self) -> Value | None:
        """The `i1` that is true exactly when the check passes, if there is such a value."""
        raise NotImplementedError

    def effects(self) -> Effect:
        return Effect.WRITE


def functions_in(root: Operation) -> list[FunctionLike]:
    """The functions with a body at or under `root`, outermost only, in order."""
    if isinstance(root, FunctionLike):
        return [] if root.is_declaration else [root]
    return [
        function
        for region in root.regions
        for block in region.blocks
        for op in block.ops
        for function in functions_in(op)
    ]


def entry_function(
    root: Operation, name: str | None = None, option: str = "function=NAME"
) -> FunctionLike:
    """The function that computes a model: the one named, else `main`, else the only public one.

    IREE exports a model `@f` as a wrapper around `@f$async`, which takes the same arguments and
    two fences. The two count as one function, and the result is `@f$async`. An error for
    a file with several candidates tells the user of `option`.
    """
    named = {function.symbol: function for function in functions_in(root)[::-1] if function.symbol}
    models = [
        symbol
        for symbol in reversed(named)
        if not (symbol.endswith("$async") and symbol.removesuffix("$async") in named)
    ]
    if name:
        name = name.removeprefix("@")
        if name not in named:
            raise UsageError(f"there is no function @{name} with a body{suggestion(name, named)}")
    else:
        public = [symbol for symbol in models if named[symbol].is_public] or models
        if "main" not in named and len(public) != 1:
            choice = ", ".join(f"@{symbol}" for symbol in public[:20])
            raise UsageError(
                f"there is no function @main with a body; name one of {choice} with {option}"
                if public
                else "there is no function with a body"
            )
        name = "main" if "main" in named else public[0]
    wrapper, inner = named[name], named.get(f"{name}$async")
    calls = (op for op in wrapper.walk() if isinstance(op, CallLike)) if inner else ()
    return inner if inner and any(call.target() is inner for call in calls) else wrapper
