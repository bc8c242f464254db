"""Shapes as values, as IREE had them in 2021."""
