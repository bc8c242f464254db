"""Padding: a function computes on larger tensors, and gives the same results.

`span` finds the ops to pad, and `rounding` holds the real and the padded size of each dim. The
`padder` copies the ops, asking each one's `PADDING` model, with `forms` to pad, slice and mask
tensors and `bodies` to guard loop nests. `function` does this in place, and `versions` does it once
for each step of a `ladder` of static sizes.
"""
