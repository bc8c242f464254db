"""Simplifies affine expressions by what the bounds of `affine.for` say of its counter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.ops import AffineForOp
from dimopt.ir import AffineExpr, Value
from dimopt.ir.affine import Binary, Const, Dim, combine


class _Range(NamedTuple):
    """The values of an expression are multiples of `divisor` between `least` and `most`."""

    least: int | None = None
    most: int | None = None
    divisor: int = 1


def _counter_range(value: Value) -> _Range:
    loop = value.block.owner if value.op is None and value.index == 0 else None
    if not isinstance(loop, AffineForOp) or loop.step < 1:
        return _Range()
    lower, upper = loop.lower_bound_map.results, loop.upper_bound_map.results
    divisor = math.gcd(loop.step, *(expr.known_divisor for expr in lower))
    least = max((expr.value for expr in lower if isinstance(expr, Const)), default=None)
    end = min((expr.value for expr in upper if isinstance(expr, Const)), default=None)
    return _Range(least, None if end is None else (end - 1) // divisor * divisor, divisor)


def _range_of(expr: AffineExpr, dims: Sequence[_Range]) -> _Range:
    match expr:
        case Const(value):
            return _Range(value, value, abs(value))
        case Dim(position):
            return dims[position]
        case Binary("+", lhs, rhs):
            a, b = _range_of(lhs, dims), _range_of(rhs, dims)
            least, most = (
                None if x is None or y is None else x + y for x, y in zip(a[:2], b[:2], strict=True)
            )
            return _Range(least, most, math.gcd(a.divisor, b.divisor))
        case Binary("*", lhs, Const(factor)):
            a = _range_of(lhs, dims)
            least, most = (None if end is None else end * factor for end in a[:2])
            divisor = a.divisor * abs(factor)
            return _Range(least, most, divisor) if factor > 0 else _Range(most, least, divisor)
        case Binary("mod", lhs, Const(modulus)) if modulus > 0:
            least, most, _ = _range_of(lhs, dims)
            if least is not None and most is not None and least // modulus == most // modulus:
                return _Range(least % modulus, most % modulus)
            return _Range(0, modulus - 1)
        case Binary(operator, lhs, Const(divisor)) if divisor > 0:
            up = divisor - 1 if operator == "ceildiv" else 0
            ends = _range_of(lhs, dims)[:2]
            least, most = (None if end is None else (end + up) // divisor for end in ends)
            return _Range(least, most)
    return _Range()


def _lies_below(expr: AffineExpr, limit: int, dims: Sequence[_Range]) -> bool:
    """Whether it is always at least 0 and less than `limit`."""
    least, most, _ = _range_of(expr, dims)
    return least is not None and most is not None and least >= 0 and most < limit


def _simplified(expr: AffineExpr, dims: Sequence[_Range]) -> AffineExpr:
    if not isinstance(expr, Binary):
        return expr
    expr = combine(expr.operator, _simplified(expr.lhs, dims), _simplified(expr.rhs, dims))
    match expr:
        case Binary("floordiv" | "ceildiv" | "mod", _, Const(divisor)) if divisor > 0:
            return _simpler_division(expr, divisor, dims)
    return expr


def _simpler_division(expr: Binary, divisor: int, dims: Sequence[_Range]) -> AffineExpr:
    """i floordiv 32 -> 0 and i mod 32 -> i if i < 32; (i + j) mod 4 -> j mod 4 if 4 divides i."""
    operator, dividend = expr.operator, expr.lhs
    least, most, _ = _range_of(expr, dims)
    if least is not None and least == most:
        return Const(least)
    if operator == "mod" and _lies_below(dividend, divisor, dims):
        return dividend
    if operator == "mod" and _range_of(dividend, dims).divisor % divisor == 0:
        return Const(0)
    if isinstance(dividend, Binary) and dividend.operator == "+":
        for tile, offset in ((dividend.lhs, dividend.rhs), (dividend.rhs, dividend.lhs)):
            step = _range_of(tile, dims).divisor
            if not _lies_below(offset, step, dims):
                continue
            if operator == "mod" and step % divisor == 0:
                return offset % divisor
            if operator == "floordiv" and divisor % step == 0:
                return tile // divisor
    return expr


def _contenders(
    exprs: Sequence[AffineExpr], sign: int, dims: Sequence[_Range]
) -> Sequence[AffineExpr]:
    """Without those that can never be below another (`sign` 1), or above it (-1)."""
    ranges = {expr: _range_of(expr * sign, dims) for expr in exprs}
    ceilings = {expr: most for expr, (_, most, _) in ranges.items() if most is not None}
    if not ceilings:
        return exprs
    best = min(ceilings, key=ceilings.__getitem__)
    return [
        Const(least * sign) if least is not None and least == most else expr
        for expr, (least, most, _) in ranges.items()
        if expr is best or least is None or least < ceilings[best]
    ]


def within_loop_bounds(applied: Applied, sign: int = 0) -> Applied:
    """Simpler where its dims count loops. The `sign` is 1 for a minimum and -1 for a maximum."""
    dims = [_counter_range(value) for value in applied.dims]
    if all(each == _Range() for each in dims):
        return applied
    exprs: Sequence[AffineExpr] = [_simplified(expr, dims) for expr in applied.exprs]
    exprs = tuple(_contenders(exprs, sign, dims) if sign else exprs)
    return applied if exprs == applied.exprs else applied._replace(exprs=exprs).simplified()
