"""Affine maps and integer sets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from dimopt.ir.affine import AffineExpr, Const, Dim, as_expr
from dimopt.ir.attributes import Attribute
from dimopt.ir.interned import Formatter


def _format_inputs(dim_count: int, symbol_count: int) -> str:
    dims = ", ".join(f"d{position}" for position in range(dim_count))
    symbols = ", ".join(f"s{position}" for position in range(symbol_count))
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


class AffineMap(Attribute):
    __match_args__ = ("dim_count", "symbol_count", "results")
    dim_count: int
    symbol_count: int
    results: tuple[AffineExpr, ...]

    def __new__(
        cls, dim_count: int, symbol_count: int, results: Iterable[AffineExpr | int]
    ) -> Self:
        return cls._intern(dim_count, symbol_count, tuple(map(as_expr, results)))

    @classmethod
    def of_dims(cls, dim_count: int, positions: Iterable[int]) -> Self:
        """The map that picks the dims at `positions`."""
        return cls(dim_count, 0, map(Dim, positions))

    @classmethod
    def identity(cls, rank: int) -> Self:
        return cls.of_dims(rank, range(rank))

    @property
    def input_count(self) -> int:
        return self.dim_count + self.symbol_count

    @cached_property
    def bare_dims(self) -> tuple[int | None, ...]:
        """For each result, the dim that it is, or None if it is anything else."""
        return tuple(expr.position if isinstance(expr, Dim) else None for expr in self.results)

    @property
    def is_identity(self) -> bool:
        return self.bare_dims == tuple(range(self.dim_count))

    @property
    def is_projected_permutation(self) -> bool:
        """Whether the results are distinct bare dims."""
        return None not in self.bare_dims and len(set(self.bare_dims)) == len(self.results)

    def evaluate(self, inputs: Sequence[int]) -> tuple[int, ...] | None:
        """The results at the given dims, then symbols; None if one has no defined value."""
        constants = [Const(value) for value in inputs]
        dims, symbols = constants[: self.dim_count], constants[self.dim_count :]
        results = [expr.substitute(dims, symbols) for expr in self.results]
        values = tuple(expr.value for expr in results if isinstance(expr, Const))
        return values if len(values) == len(results) else None

    def to_text(self, show: Formatter) -> str:
        inputs = _format_inputs(self.dim_count, self.symbol_count)
        return f"affine_map<{inputs} -> ({', '.join(map(str, self.results))})>"


class IntegerSet(Attribute):
    """The points where each `(expr, is_equality)` has `expr == 0`, or else `expr >= 0`."""

    __match_args__ = ("dim_count", "symbol_count", "constraints")
    dim_count: int
    symbol_count: int
    constraints: tuple[tuple[AffineExpr, bool], ...]

    def __new__(
        cls, dim_count: int, symbol_count: int, constraints: Iterable[tuple[AffineExpr, bool]]
    ) -> Self:
        return cls._intern(dim_count, symbol_count, tuple(constraints) or ((Const(0), True),))

    @property
    def input_count(self) -> int:
        return self.dim_count + self.symbol_count

    def to_text(self, show: Formatter) -> str:
        rows = [f"{expr} {'==' if equal else '>='} 0" for expr, equal in self.constraints]
        inputs = _format_inputs(self.dim_count, self.symbol_count)
        return f"affine_set<{inputs} : ({', '.join(rows)})>"
