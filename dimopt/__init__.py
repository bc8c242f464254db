"""dimopt: reads MLIR, turns what is known of dynamic sizes into static structure, and runs it."""

from importlib import import_module

TYPE_CHECKING = False  # Importing nothing yet lets the commands pause the garbage collector first.
if TYPE_CHECKING:
    from dimopt.api import Module, parse
    from dimopt.ir import DimoptError, UsageError

__version__ = "0.1.0"

__all__ = ["DimoptError", "Module", "UsageError", "parse"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'dimopt' has no attribute '{name}'")
        return getattr(import_module("dimopt.api"), name)
