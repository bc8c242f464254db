"""Splitting and tiling of structured ops, for both the passes and the transform scripts.

`sizes` reasons about index arithmetic and `plan` chooses tile sizes, with no change to the IR.
`nest` runs an op on a part of its loops; `split` and `tile` put such parts together.
"""
