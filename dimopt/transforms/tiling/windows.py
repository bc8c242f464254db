"""Finds the part of an axis that a tile touches through a subscript such as `2 * i + k`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import AffineExpr, AffineMap
from dimopt.ir.affine import Const, Dim
from dimopt.ir.affine_simplify import flatten, simplify


class Subscript(NamedTuple):
    """One result of an indexing map, of the form `constant + sum(factor * loop)`."""

    constant: int
    factors: Mapping[int, int]

    @classmethod
    def of(cls, expr: AffineExpr) -> Subscript | None:
        """None if it has a `floordiv`, `ceildiv` or `mod`."""
        flat = flatten(expr)
        factors = {term.position: f for term, f in flat.terms.items() if isinstance(term, Dim)}
        return cls(flat.constant, factors) if len(factors) == len(flat.terms) else None

    @property
    def descending(self) -> list[int]:
        """The loops that walk the axis backwards."""
        return [loop for loop, factor in self.factors.items() if factor < 0]

    def window(self, spans: Mapping[int, Span]) -> tuple[Span, int]:
        """The part of the axis for these spans, none of them empty, and the constant within it.

        A descending loop starts at the far end of the window, so the constant must change with
        its size. That size must be static unless the loop runs whole.
        """
        constant = self.constant
        backwards = [(spans[loop].size - 1) * -self.factors[loop] for loop in self.descending]
        if backwards and isinstance(far_end := sum(backwards), Const):
            constant = far_end.value
        offset: AffineExpr = Const(self.constant - constant)
        last: AffineExpr = Const(constant)
        for loop, factor in self.factors.items():
            offset += spans[loop].offset * factor
            last += (spans[loop].size - 1) * max(factor, 0)
        return Span(simplify(offset), simplify(last + 1)), constant


def is_overrun(expr: AffineExpr, extents: Sequence[int | None], size: int | None) -> bool:
    """Whether a nest that runs at all is sure to leave an axis, or to be at odds with its size."""
    if isinstance(expr, Dim):
        return len({extents[expr.position], size} - {None}) > 1
    last = [(extent or 1) - 1 for extent in extents]
    corners = [[0] * len(last), last]
    if subscript := Subscript.of(expr):
        corners.append([end * (loop in subscript.descending) for loop, end in enumerate(last)])
        corners.append([end - other for end, other in zip(last, corners[-1], strict=True)])
    reached = [AffineMap(len(last), 0, [expr]).evaluate(corner) for corner in corners]
    return any(at is None or at[0] < 0 or (size is not None and at[0] >= size) for at in reached)
