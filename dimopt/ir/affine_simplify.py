"""Flattens affine expressions to sums of terms, and simplifies them to the forms MLIR gives."""

from __future__ import annotations

from collections import Counter
from functools import cache
from math import gcd

from dimopt.ir.affine import AffineExpr, Binary, Const, Dim, Operator, Symbol, combine, fits_i64
from dimopt.ir.linear import Linear

# Flattening `e mod c` writes `e` twice, so nested remainders would grow exponentially.
_MOST_GROWTH = 4


FlatExpr = Linear[AffineExpr]
"""A sum of atoms, each times a coefficient.

An atom is a dim, a symbol, a `floordiv` or `ceildiv` by a positive constant, or anything that is
not linear, such as `s0 * s1`. `e mod c` is held as `e - c * (e floordiv c)`.
"""

_ZERO: FlatExpr = Linear({})


def _as_expr(flat: FlatExpr) -> AffineExpr:
    """Dims come first, then symbols, the other atoms and the constant."""
    total: AffineExpr = Const(0)
    for atom in sorted(flat.terms, key=_rank):
        total += atom * flat.terms[atom]
    return total + flat.constant


def _rank(atom: AffineExpr) -> tuple[int, int]:
    if isinstance(atom, Dim | Symbol):
        return isinstance(atom, Symbol), atom.position
    return 2, 0


@cache
def flatten(expr: AffineExpr) -> FlatExpr:
    if isinstance(expr, Const):
        return Linear({}, expr.value)
    if not isinstance(expr, Binary):
        return Linear({expr: 1})
    operator, lhs, rhs = expr.operator, flatten(expr.lhs), flatten(expr.rhs)
    if operator == "+":
        return lhs.plus(rhs)
    if operator == "*" and not (lhs.terms and rhs.terms):
        return lhs * rhs.constant if lhs.terms else rhs * lhs.constant
    if operator == "*" or rhs.terms or rhs.constant <= 0:
        return _nonlinear(operator, lhs, rhs)
    match expr.lhs:
        case Binary("mod", _, Const(modulus)) if (
            operator != "ceildiv" and 0 < modulus <= rhs.constant
        ):
            return lhs if operator == "mod" else _ZERO
    if operator == "mod":
        return lhs.plus(_quotient("floordiv", lhs, rhs.constant), -rhs.constant)
    return _quotient(operator, lhs, rhs.constant)


def _quotient(operator: Operator, dividend: FlatExpr, divisor: int) -> FlatExpr:
    common = gcd(dividend.divisor, divisor)
    if common == divisor:
        return dividend.divided(common)
    top, bottom = _as_expr(dividend.divided(common)), Const(divisor // common)
    quotient = combine(operator, top, bottom)
    is_atom = quotient is Binary(operator, top, bottom)
    return Linear({quotient: 1}) if is_atom else flatten(quotient)


def _nonlinear(operator: Operator, lhs: FlatExpr, rhs: FlatExpr) -> FlatExpr:
    left, right = _as_expr(lhs), _as_expr(rhs)
    if operator != "*" and isinstance(right, Symbol) and (exact := _without_factor(left, right)):
        return _ZERO if operator == "mod" else flatten(exact)
    match product := combine(operator, left, right):
        case Binary("*", atom, Const(factor)):
            return Linear({atom: factor})
    return Linear({product: 1})


@cache
def _without_factor(expr: AffineExpr, factor: Symbol) -> AffineExpr | None:
    """`expr / factor`, if each of its terms has that factor."""
    match expr:
        case Const(0):
            return expr
        case Binary("+" | "*" as operator, lhs, rhs):
            left, right = _without_factor(lhs, factor), _without_factor(rhs, factor)
            if operator == "+":
                return left + right if left and right else None
            return left * rhs if left else lhs * right if right else None
    return Const(1) if expr is factor else None


@cache
def size_of(expr: AffineExpr) -> int:
    """How many operators and leaves it has when written out."""
    return 1 + size_of(expr.lhs) + size_of(expr.rhs) if isinstance(expr, Binary) else 1


@cache
def leaves_of(expr: AffineExpr) -> Counter[AffineExpr]:
    """How often it mentions each dim and symbol. The result is cached, and must not be changed."""
    if isinstance(expr, Binary):
        return leaves_of(expr.lhs) + leaves_of(expr.rhs)
    return Counter() if isinstance(expr, Const) else Counter([expr])


@cache
def is_linear(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides only by constants."""
    if not isinstance(expr, Binary):
        return True
    is_allowed = expr.operator == "+" or isinstance(expr.rhs, Const)
    return is_allowed and is_linear(expr.lhs) and is_linear(expr.rhs)


@cache
def is_writable(expr: AffineExpr) -> bool:
    """Whether MLIR reads it back: no product of dims, no division by one, no huge constant."""
    if not isinstance(expr, Binary):
        return not isinstance(expr, Const) or fits_i64(expr.value)
    if expr.operator != "+" and expr.rhs.has_dims and (expr.operator != "*" or expr.lhs.has_dims):
        return False
    return is_writable(expr.lhs) and is_writable(expr.rhs)


@cache
def simplify(expr: AffineExpr) -> AffineExpr:
    """An equal expression with like terms gathered and common factors cancelled."""
    simpler = _as_expr(flatten(expr))
    limit = _MOST_GROWTH * size_of(expr) if is_linear(expr) else size_of(expr) - 1
    is_spoiled = is_writable(expr) and not is_writable(simpler)
    return expr if size_of(simpler) > limit or is_spoiled else simpler
