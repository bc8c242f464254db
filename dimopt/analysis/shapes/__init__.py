"""Symbolic shapes: each dynamic axis as an expression over a few named dims.

    shapes = Shapes(entry_function(module))
    shapes.dims                 # s0, s1, ..., each with its places, range and divisor.
    shapes.shape(tensor)        # Such as (s0*s1, 96).
    shapes.size(integer)        # Such as s1 + 1, or None.

`Shapes` says which of its answers are proved, and which rest on what ops require. An op's model of
the shapes interface is written against `ShapeWalker`.
"""

from dimopt.analysis.shapes.computed import ComputedSizes
from dimopt.analysis.shapes.dims import Dim, Place
from dimopt.analysis.shapes.lookups import find_followers
from dimopt.analysis.shapes.operators import ceildiv, floordiv, maximum, minimum, mod
from dimopt.analysis.shapes.queries import Constraint, Shapes
from dimopt.analysis.shapes.requests import SizeRequest, find_dims, parse_sizes
from dimopt.analysis.shapes.size import Atom, Size, format_shape, product
from dimopt.analysis.shapes.walker import ShapeWalker

__all__ = [
    "Atom",
    "ComputedSizes",
    "Constraint",
    "Dim",
    "Place",
    "ShapeWalker",
    "Shapes",
    "Size",
    "SizeRequest",
    "ceildiv",
    "find_dims",
    "find_followers",
    "floordiv",
    "format_shape",
    "maximum",
    "minimum",
    "mod",
    "parse_sizes",
    "product",
]
