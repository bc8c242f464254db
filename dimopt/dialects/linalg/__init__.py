"""Loop nests over tensors and memrefs."""
