"""Elementary functions of floats, and bit counts of integers."""
