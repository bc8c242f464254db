"""Moves between tensors and buffers inside a dispatch."""
