"""The names of sizes anywhere in a module, for remarks and reports."""

from __future__ import annotations

from functools import cached_property

from dimopt.analysis.shapes.queries import Shapes
from dimopt.ir import FunctionLike, Operation, UsageError, entry_function


class ModuleShapes:
    """Analyses a function when it is first asked about, so ask before changing the IR."""

    def __init__(self, anywhere: Operation) -> None:
        self._root = [anywhere, *anywhere.ancestors()][-1]
        self._shapes: dict[FunctionLike, Shapes] = {}

    @cached_property
    def _entry(self) -> FunctionLike | None:
        return _default_entry(self._root)

    def around(self, op: Operation) -> Shapes | None:
        """The entry function's, inside the private ones that it calls; else the function's own."""
        holders = (each for each in (op, *op.ancestors()) if isinstance(each, FunctionLike))
        function = next(holders, None)
        if function is None or function.is_declaration:
            return None
        if self._entry and not function.is_public and self._of(self._entry).covers(function):
            return self._of(self._entry)
        return self._of(function)

    def _of(self, function: FunctionLike) -> Shapes:
        if function not in self._shapes:
            self._shapes[function] = Shapes(function)
        return self._shapes[function]


def function_option(function: FunctionLike) -> str:
    """The option that has a pass choose this function; nothing if it does so by default."""
    root = [function, *function.ancestors()][-1]
    return "" if _default_entry(root) is function else f"function={function.symbol}"


def _default_entry(root: Operation) -> FunctionLike | None:
    try:
        return entry_function(root)
    except UsageError:
        return None
