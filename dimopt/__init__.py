"""dimopt: reads MLIR, turns what is known of dynamic sizes into static structure, and runs it."""

from importlib import import_module

TYPE_CHECKING = False  # Importing nothing yet lets the commands pause the garbage collector first.
if TYPE_CHECKING:
    from dimopt.api import Module, Remark, load, parse, parse_attribute, parse_type, pattern
    from dimopt.check import Verdict
    from dimopt.ir import (
        Attribute,
        DimoptError,
        Location,
        Operation,
        ShapedType,
        Type,
        UsageError,
        Value,
        constant_int,
        constant_of,
    )
    from dimopt.passes.base import Context, FunctionPass, Pass
    from dimopt.rewrite import CANONICALIZATION, DONE, Miss, Outcome, Pattern, Rewriter

__version__ = "0.1.0"

__all__ = [
    "CANONICALIZATION",
    "DONE",
    "Attribute",
    "Context",
    "DimoptError",
    "FunctionPass",
    "Location",
    "Miss",
    "Module",
    "Operation",
    "Outcome",
    "Pass",
    "Pattern",
    "Remark",
    "Rewriter",
    "ShapedType",
    "Type",
    "UsageError",
    "Value",
    "Verdict",
    "constant_int",
    "constant_of",
    "load",
    "parse",
    "parse_attribute",
    "parse_type",
    "pattern",
]

# Where the names are looked for, in order. The last one imports numpy.
_HOMES = ("api", "ir", "rewrite", "passes.base", "check")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"dimopt.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'dimopt' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
