"""Splitting, tiling and fusion, shared by the passes and by transform scripts.

A `Nest` shows an op as loops, and builds the tile that runs a part of them. It gets the slices
of its operands from a `Slicer`, or from a `Fusion`, which computes them inside the tile. `split`,
`tile`, `continuous` and `reductions` put tiles together, in the kinds of loop that `loops` has.
"""
