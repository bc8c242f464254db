"""Index arithmetic, loops and memory accesses that are written as affine maps."""
