"""Undefined behaviour, as a value."""
