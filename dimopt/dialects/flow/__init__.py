"""IREE's tensor program: dispatches, the host's tensor ops, and the variables of 2021."""
