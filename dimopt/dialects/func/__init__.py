"""Functions, calls and returns."""
