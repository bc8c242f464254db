"""dimopt: reads MLIR, turns what is known of dynamic sizes into static structure, and runs it."""

from dimopt.api import Module, parse
from dimopt.ir import DimoptError, UsageError

__version__ = "0.1.0"

__all__ = ["DimoptError", "Module", "UsageError", "parse"]
