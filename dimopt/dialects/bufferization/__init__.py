"""Moves between tensors and buffers, as one-shot bufferization leaves them."""
