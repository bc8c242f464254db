"""Arithmetic on sizes and positions, whatever their width on the target."""
