"""Arithmetic on complex numbers."""
