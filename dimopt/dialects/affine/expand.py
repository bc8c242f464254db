"""Computes affine expressions with arith ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.arith import ops as arith
from dimopt.ir import AffineExpr, DimoptError, Operation, Value
from dimopt.ir.affine import Binary, Const
from dimopt.rewrite import Builder


def expand(builder: Builder, applied: Applied) -> list[Value]:
    """The value of each expression. A part that occurs twice is computed once."""
    return list(map(_Expander(builder, applied).value, applied.exprs))


def extremum(builder: Builder, values: Sequence[Value], sign: int) -> Value:
    """The least (`sign` 1) or the greatest (-1) of some values."""
    kind = arith.MinSIOp if sign > 0 else arith.MaxSIOp
    return reduce(lambda lhs, rhs: builder.insert(kind((lhs, rhs), [lhs.type])).result, values)


class _Expander:
    """Affine division rounds down or up, and its divisor is positive. `divsi` rounds to zero."""

    def __init__(self, builder: Builder, applied: Applied) -> None:
        self.builder = builder
        self.applied = applied
        self.values: dict[AffineExpr, Value] = {}

    def value(self, expr: AffineExpr) -> Value:
        if expr not in self.values:
            if isinstance(expr, Binary):
                self.values[expr] = self._binary(expr)
            else:
                leaf = self.applied.value_of(expr)
                assert leaf is not None
                self.values[expr] = self.builder.index(leaf)
        return self.values[expr]

    def _binary(self, expr: Binary) -> Value:
        lhs, rhs = self.value(expr.lhs), self.value(expr.rhs)
        if expr.operator in ("+", "*"):
            return self._op(arith.AddIOp if expr.operator == "+" else arith.MulIOp, lhs, rhs)
        if isinstance(expr.rhs, Const) and expr.rhs.value <= 0:
            noun = "modulo" if expr.operator == "mod" else "division"
            raise DimoptError(
                self.builder.location, f"{noun} by non-positive value is not supported"
            )
        if expr.operator == "mod":
            return self._modulo(lhs, rhs)
        return self._floor(lhs, rhs) if expr.operator == "floordiv" else self._ceiling(lhs, rhs)

    def _modulo(self, a: Value, b: Value) -> Value:
        """r = a % b; r < 0 ? r + b : r."""
        remainder = self._op(arith.RemSIOp, a, b)
        is_negative = self._against_zero("slt", remainder)
        return self._op(
            arith.SelectOp, is_negative, self._op(arith.AddIOp, remainder, b), remainder
        )

    def _floor(self, a: Value, b: Value) -> Value:
        """a < 0 ? ~(~a / b) : a / b, where ~x is -1 - x."""
        is_negative, minus_one = self._against_zero("slt", a), self.value(Const(-1))

        def flipped(x: Value) -> Value:
            return self._op(arith.SelectOp, is_negative, self._op(arith.SubIOp, minus_one, x), x)

        return flipped(self._op(arith.DivSIOp, flipped(a), b))

    def _ceiling(self, a: Value, b: Value) -> Value:
        """q = a / b; a % b > 0 ? q + 1 : q. Unlike negating `a`, this cannot overflow."""
        quotient = self._op(arith.DivSIOp, a, b)
        is_short = self._against_zero("sgt", self._op(arith.RemSIOp, a, b))
        next_up = self._op(arith.AddIOp, quotient, self.value(Const(1)))
        return self._op(arith.SelectOp, is_short, next_up, quotient)

    def _against_zero(self, predicate: str, value: Value) -> Value:
        comparison = arith.CmpIOp.create(predicate=predicate, lhs=value, rhs=self.value(Const(0)))
        return self.builder.insert(comparison).result

    def _op(self, kind: type[Operation], *operands: Value) -> Value:
        return self.builder.insert(kind(operands, [operands[-1].type])).results[0]
