"""The tensors that a dispatch reads and writes. Until mlir22 these ops were part of `flow`."""
