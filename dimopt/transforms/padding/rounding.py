"""The real and the padded value of each size, and the IR that computes them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from dimopt.analysis.shapes import Atom, Shapes, Size, ceildiv
from dimopt.analysis.shapes.operators import FLOORDIV, MAX, MIN
from dimopt.dialects.affine import build as affine
from dimopt.ir import OpFoldResult, Value
from dimopt.ir.affine import Dim
from dimopt.rewrite import Builder
from dimopt.transforms.sizes import SymbolicSizeBuilder


class Bucket(NamedTuple):
    """The sizes from `low` to `high`, which are all padded to `high`."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}..{self.high}"


Targets = Mapping[str, int | Bucket]
"""For each dim that changes, the multiple that it is rounded up to, or the bucket that it is in."""


class Rounding:
    """A padded size is the real size's expression, with the padded dims in place of the real."""

    def __init__(
        self, b: Builder, shapes: Shapes, dims: Mapping[str, Value], targets: Targets
    ) -> None:
        self._shapes = shapes
        self.known = frozenset(dims)
        """The dims that have a value."""
        self._static = {name: to.high for name, to in targets.items() if isinstance(to, Bucket)}
        self.exact = {name: n for name, n in self._static.items() if targets[name] == (n, n)}
        """The dims that have only one size."""
        self.growing = frozenset(
            name for name, to in targets.items() if to != 1 and name not in self.exact
        )
        self._largest = {
            dim.name: _rounded(self._static.get(dim.name, dim.max), targets.get(dim.name))
            for dim in shapes.dims
            if dim.name in self._static or dim.max is not None
        }
        rounded: dict[str, OpFoldResult] = {
            name: affine.apply(b, Dim(0).ceildiv(to) * to, [dims[name]])
            for name, to in targets.items()
            if isinstance(to, int)
        }
        self.real = SymbolicSizeBuilder(b, {**dims, **self.exact})
        self.padded = SymbolicSizeBuilder(b, {**dims, **rounded, **self._static})
        self._monotone: dict[Size, bool] = {}

    def grows(self, size: Size) -> bool:
        return not self.growing.isdisjoint(size.dims)

    def is_monotone(self, size: Size) -> bool:
        """Whether it cannot shrink as the dims grow, so that its padded value is large enough."""
        if size not in self._monotone:
            self._monotone[size] = all(
                coefficient > 0
                and all(self._is_monotone_factor(atom, len(factors) == 1) for atom in factors)
                for factors, coefficient in size.terms
                if any(self.growing & atom.dims for atom in factors)
            )
        return self._monotone[size]

    def _is_monotone_factor(self, atom: Atom, is_alone: bool) -> bool:
        if atom.operator is None:
            return True
        if not is_alone and self._shapes.range(Size.of(atom)).low < 0:
            return False
        if atom.operator is FLOORDIV and (atom.operands[1].constant or 0) > 0:
            return self.is_monotone(atom.operands[0])
        is_extreme = atom.operator in (MIN, MAX) and all(map(self.is_monotone, atom.operands))
        return is_extreme or not self.growing & atom.dims

    def at_static_sizes(self, size: Size) -> Size:
        """Its padded value, as far as the buckets decide that."""
        return size.substitute(self._static)

    def always_fits(self, needed: Size, available: Size) -> bool:
        excess = self.at_static_sizes(needed - available)
        if all(atom.operator is None for atom in excess.atoms) and self.is_monotone(excess):
            # Only dims that grow are known to push it up.
            excess = excess.substitute(
                {d: n for d, n in self._largest.items() if d in self.growing}
            )
        return excess.constant is not None and excess.constant <= 0


def _rounded(size: int | None, multiple: int | Bucket | None) -> Size:
    assert size is not None
    return ceildiv(size, multiple) * multiple if isinstance(multiple, int) else Size.of(size)
