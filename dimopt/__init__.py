"""dimopt: reads MLIR, turns what is known of dynamic sizes into static structure, and runs it."""

__version__ = "0.1.0"
