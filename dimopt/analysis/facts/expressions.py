"""Affine expressions over progressions. They are exact: one that overflows is poison."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd

from dimopt.analysis.facts.congruences import Residue
from dimopt.analysis.lattice import IntFacts
from dimopt.analysis.progression import Progression, exactly
from dimopt.ir.affine import AffineExpr, Binary, Const, Dim, Symbol

_DIVISIONS = {
    "floordiv": Progression.floor_divided,
    "ceildiv": Progression.ceil_divided,
    "mod": Progression.modulo,
}


class Inputs:
    """What the dims and then the symbols of a map or a set may be."""

    def __init__(self, dim_count: int, facts: Sequence[IntFacts]) -> None:
        self.dim_count = dim_count
        self.values = [each.signed for each in facts]

    def position(self, expr: AffineExpr) -> int:
        assert isinstance(expr, Dim | Symbol)
        return expr.position + self.dim_count * isinstance(expr, Symbol)

    def evaluate(self, expr: AffineExpr) -> Progression | None:
        """None if it may divide by a number that is negative, or is sure to divide by 0."""
        if isinstance(expr, Const):
            return exactly(expr.value)
        if not isinstance(expr, Binary):
            return self.values[self.position(expr)]
        a, b = self.evaluate(expr.lhs), self.evaluate(expr.rhs)
        if not a or not b:
            return None
        if expr.operator in _DIVISIONS:
            b = b.clip(1, b.high) if b.low >= 0 else None
            return b and _DIVISIONS[expr.operator](a, b)
        return a.plus(b) if expr.operator == "+" else a.times(b)

    def require(self, expr: AffineExpr, allowed: Progression | None) -> None:
        """Narrows the inputs to those for which the expression can be one of `allowed`."""
        if not allowed or isinstance(expr, Const):
            return
        if not isinstance(expr, Binary):
            position = self.position(expr)
            self.values[position] = self.values[position].meet(allowed) or self.values[position]
            return
        a, b = self.evaluate(expr.lhs), self.evaluate(expr.rhs)
        if not a or not b:
            return
        if expr.operator == "+":
            self.require(expr.lhs, allowed.minus(b))
            self.require(expr.rhs, allowed.minus(a))
        elif expr.operator == "*" and b.low and not b.step:
            self.require(expr.lhs, allowed.exact_quotients(b.low))
        elif expr.operator == "mod":
            self.require(expr.lhs, a.congruent_to(gcd(b.divisor, allowed.step), allowed.low))

    def residue(self, expr: AffineExpr, of_input: Callable[[int], Residue]) -> Residue:
        match expr:
            case Binary("+", lhs, rhs):
                return self.residue(lhs, of_input).plus(self.residue(rhs, of_input))
            case Binary("*", lhs, Const(scale)):
                return self.residue(lhs, of_input).times(scale)
            case Binary("mod", lhs, Const(modulus)) if modulus > 0:
                return self.residue(lhs, of_input).modulo(modulus)
            case Dim() | Symbol():
                return of_input(self.position(expr))
        values = self.evaluate(expr)
        return Residue.of(values) if values else Residue(0, 0, 1)
