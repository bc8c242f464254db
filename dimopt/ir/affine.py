"""Affine expressions. The operators tidy as they build, to the same forms that MLIR prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import gcd
from typing import Literal, Self

from dimopt.ir.interned import Formatter, Interned

Operator = Literal["+", "*", "floordiv", "ceildiv", "mod"]


class AffineExpr(Interned):
    """An expression over dims and symbols, in exact integers."""

    depth = 0
    has_dims = False

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _add(self, as_expr(other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _multiply(self, as_expr(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -as_expr(other)

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("floordiv", self, as_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("ceildiv", self, as_expr(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _remainder(self, as_expr(other))

    @property
    def known_divisor(self) -> int:
        """A number that divides every value of the expression; 0 if it is always 0."""
        return 1

    def walk(self) -> Iterator[AffineExpr]:
        """This expression and each one inside it."""
        pending: list[AffineExpr] = [self]
        while pending:
            expr = pending.pop()
            yield expr
            if isinstance(expr, Binary):
                pending += (expr.rhs, expr.lhs)

    @cached_property
    def dims(self) -> frozenset[int]:
        """The positions of the dims that it mentions."""
        return frozenset(expr.position for expr in self.walk() if isinstance(expr, Dim))

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        """With each dim and symbol replaced; those past the end of the lists stay."""
        return self

    def to_text(self, show: Formatter) -> str:
        return self.to_text_with(None, None)

    def to_text_with(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> str:
        """As text, with the given names in place of `d0` and `s0`."""
        raise NotImplementedError


class Const(AffineExpr):
    __match_args__ = ("value",)
    value: int

    def __new__(cls, value: int) -> Self:
        return cls._intern(value)

    @property
    def known_divisor(self) -> int:
        return abs(self.value)

    def to_text_with(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> str:
        return str(self.value)


class Dim(AffineExpr):
    __match_args__ = ("position",)
    position: int
    has_dims = True

    def __new__(cls, position: int) -> Self:
        return cls._intern(position)

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return dims[self.position] if self.position < len(dims) else self

    def to_text_with(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> str:
        return dims[self.position] if dims else f"d{self.position}"


class Symbol(AffineExpr):
    __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls._intern(position)

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return symbols[self.position] if self.position < len(symbols) else self

    def to_text_with(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> str:
        return symbols[self.position] if symbols else f"s{self.position}"


class Binary(AffineExpr):
    """Build one with the operators or `combine`; the constructor does no tidying."""

    __match_args__ = ("operator", "lhs", "rhs")
    operator: Operator
    lhs: AffineExpr
    rhs: AffineExpr

    def __new__(cls, operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> Self:
        expr = cls._intern(operator, lhs, rhs)
        expr.depth = 1 + max(lhs.depth, rhs.depth)
        expr.has_dims = lhs.has_dims or rhs.has_dims
        return expr

    @cached_property
    def known_divisor(self) -> int:
        left, right = self.lhs.known_divisor, self.rhs.known_divisor
        if self.operator == "*":
            return left * right
        if self.operator in ("+", "mod"):
            return gcd(left, right)
        is_exact = isinstance(self.rhs, Const) and right and left % right == 0
        return left // right if is_exact else 1

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        lhs, rhs = self.lhs.substitute(dims, symbols), self.rhs.substitute(dims, symbols)
        return combine(self.operator, lhs, rhs)

    def to_text_with(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> str:
        def loose(expr: AffineExpr) -> str:
            return expr.to_text_with(dims, symbols)

        def tight(expr: AffineExpr) -> str:
            return f"({loose(expr)})" if isinstance(expr, Binary) else loose(expr)

        match self.operator, self.rhs:
            case "*", Const(-1):
                return f"-{tight(self.lhs)}"
            case "+", Binary("*", term, Const(-1)):
                is_sum = isinstance(term, Binary) and term.operator == "+"
                return f"{loose(self.lhs)} - {tight(term) if is_sum else loose(term)}"
            case "+", Binary("*", term, Const(factor)) if factor < 0:
                return f"{loose(self.lhs)} - {tight(term)} * {-factor}"
            case "+", Const(value) if value < 0:
                return f"{loose(self.lhs)} - {-value}"
            case "+", _:
                return f"{loose(self.lhs)} + {loose(self.rhs)}"
        return f"{tight(self.lhs)} {self.operator} {tight(self.rhs)}"


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return Const(value) if isinstance(value, int) else value


def combine(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if operator == "+":
        return _add(lhs, rhs)
    if operator == "*":
        return _multiply(lhs, rhs)
    return _remainder(lhs, rhs) if operator == "mod" else _divide(operator, lhs, rhs)


def fits_i64(value: int) -> bool:
    """Whether MLIR can read the number back as an affine constant."""
    return abs(value) < 1 << 63


def _belongs_on_the_right(lhs: AffineExpr, rhs: AffineExpr) -> bool:
    return isinstance(lhs, Const) or (rhs.has_dims and not lhs.has_dims)


def _term_and_factor(expr: AffineExpr) -> tuple[AffineExpr, int]:
    if isinstance(expr, Binary) and expr.operator == "*" and isinstance(expr.rhs, Const):
        return expr.lhs, expr.rhs.value
    return expr, 1


def _add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    match lhs, rhs:
        case Const(a), Const(b):
            return Const(a + b) if fits_i64(a + b) else Binary("+", lhs, rhs)
        case _ if _belongs_on_the_right(lhs, rhs):
            return _add(rhs, lhs)
        case _, Const(0):
            return lhs
        case _, Binary("+", first, second) if not isinstance(first, Const):
            return lhs + first + second  # As it would be read back, since sums print flat.
        case Binary("+", rest, Const(a)), Const(b):
            return rest + (a + b) if fits_i64(a + b) else Binary("+", lhs, rhs)
    (left, a), (right, b) = _term_and_factor(lhs), _term_and_factor(rhs)
    if left is right and fits_i64(a + b):
        return left * (a + b)
    match lhs, right:
        case Binary("+", rest, Const() as constant), _:
            return rest + rhs + constant
        case _, Binary("floordiv", dividend, Const(n)) if dividend is lhs and n == -b > 0:
            return lhs % n
    return Binary("+", lhs, rhs)


def _multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    match lhs, rhs:
        case Const(a), Const(b):
            return Const(a * b) if fits_i64(a * b) else Binary("*", lhs, rhs)
        case _ if _belongs_on_the_right(lhs, rhs):
            return _multiply(rhs, lhs)
        case _, Const(1):
            return lhs
        case _, Const(0):
            return rhs
        case Binary("*", rest, Const(a)), Const(b):
            return rest * (a * b) if fits_i64(a * b) else Binary("*", lhs, rhs)
        case Binary("*", rest, Const() as constant), _:
            return rest * rhs * constant
    return Binary("*", lhs, rhs)


def _divide(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, Const) and (divisor := rhs.value) > 0:
        match lhs:
            case Const(value):
                return Const(value // divisor if operator == "floordiv" else -(-value // divisor))
            case _ if divisor == 1:
                return lhs
            case Binary("*", rest, Const(factor)) if factor % divisor == 0:
                return rest * (factor // divisor)
            case Binary("+", a, b) if operator == "floordiv" and (
                a.known_divisor % divisor == 0 or b.known_divisor % divisor == 0
            ):
                return a // divisor + b // divisor
    return Binary(operator, lhs, rhs)


def _remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, Const) and (modulus := rhs.value) > 0:
        match lhs:
            case Const(value):
                return Const(value % modulus)
            case _ if lhs.known_divisor % modulus == 0:
                return Const(0)
            case Binary("+", a, b) if a.known_divisor % modulus == 0:
                return b % modulus
            case Binary("+", a, b) if b.known_divisor % modulus == 0:
                return a % modulus
            case Binary("mod", inner, Const(wider)) if wider > 0 and wider % modulus == 0:
                return inner % modulus
    return Binary("mod", lhs, rhs)
