"""Keeps one variable for each thing, so that equal expressions cancel."""

from __future__ import annotations

from dimopt.analysis.bounds.statements import Product, Quantity, Quotient
from dimopt.ir.linear import Linear, Variable
from dimopt.ir.values import Value


class Variables:
    def __init__(self) -> None:
        self._quantities: dict[tuple[Value, int | None], Quantity] = {}
        self._derived: dict[object, Variable] = {}

    def quantity(self, value: Value, axis: int | None) -> Quantity:
        if (value, axis) not in self._quantities:
            self._quantities[value, axis] = Quantity(value, axis)
        return self._quantities[value, axis]

    def quotient(self, dividend: Linear, divisor: int) -> Linear:
        if dividend.content % divisor == 0:
            return dividend.divided(divisor)
        key = (dividend.direction, dividend.constant, divisor)
        return Linear.of(self._derived.setdefault(key, Quotient(dividend, divisor)))

    def product(self, lhs: Linear, rhs: Linear) -> Linear:
        key = frozenset((factor.direction, factor.constant) for factor in (lhs, rhs))
        return Linear.of(self._derived.setdefault(key, Product(lhs, rhs)))

    def ambient(self, *key: object) -> Linear:
        """A number that several ops refer to but no value need hold, such as a block's size."""
        return Linear.of(self._derived.setdefault(("ambient", key), Variable()))
