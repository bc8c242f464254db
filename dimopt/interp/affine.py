"""Affine expressions over integers or arrays of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from dimopt.interp.errors import Trap
from dimopt.interp.frame import Frame
from dimopt.ir import AffineExpr
from dimopt.ir.affine import Binary, Const, Dim, Symbol

LARGEST_INDEX = (1 << 63) - 1


def evaluate(
    frame: Frame,
    expr: AffineExpr,
    dims: Sequence[Any],
    symbols: Sequence[Any],
    dividends: list[Any] | None = None,
) -> Any:
    """`dividends` gains what is divided, which unlike the terms of a sum must not wrap."""
    match expr:
        case Const(value):
            return value
        case Dim(position):
            return dims[position]
        case Symbol(position):
            return symbols[position]
    assert isinstance(expr, Binary)
    lhs = evaluate(frame, expr.lhs, dims, symbols, dividends)
    rhs = evaluate(frame, expr.rhs, dims, symbols, dividends)
    if expr.operator == "+":
        return lhs + rhs
    if expr.operator == "*":
        return lhs * rhs
    if dividends is not None:
        dividends.append(lhs)
    is_bad = (rhs <= 0) | (rhs > LARGEST_INDEX)
    if is_bad is not False and np.any(is_bad):
        if found := frame.offender(is_bad, lhs, rhs):
            fault = _divisor_fault(found[1])
            raise Trap(f"meets {fault}: {found[0]} {expr.operator} {found[1]}")
        rhs = np.where(is_bad, 1, rhs)
    if expr.operator == "mod":
        return lhs % rhs
    return lhs // rhs if expr.operator == "floordiv" else -(-lhs // rhs)


def _divisor_fault(divisor: int) -> str:
    if divisor > 0:
        return "a divisor that does not fit in an index"
    return "a negative divisor" if divisor else "division by zero"


def linear_form(expr: AffineExpr) -> tuple[dict[int, int], int] | None:
    """The factor of each dim and the constant, if the expression is just their sum."""
    match expr:
        case Const(value):
            return {}, value
        case Dim(position):
            return {position: 1}, 0
        case Binary("*", term, Const(scale)) if form := linear_form(term):
            return {dim: factor * scale for dim, factor in form[0].items()}, form[1] * scale
        case Binary("+", lhs, rhs) if (a := linear_form(lhs)) and (b := linear_form(rhs)):
            return {dim: a[0].get(dim, 0) + b[0].get(dim, 0) for dim in a[0] | b[0]}, a[1] + b[1]
    return None
