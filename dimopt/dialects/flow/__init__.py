"""IREE's tensor program: dispatch regions, reshapes, ties, and the variables of 2021."""
