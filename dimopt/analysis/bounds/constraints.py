"""What is known at one op: models add to it, and models and passes ask it questions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import reduce

from dimopt.analysis.bounds.context import Context
from dimopt.analysis.bounds.search import Search
from dimopt.analysis.bounds.statements import (
    Definition,
    Either,
    Holds,
    Quantity,
    Statement,
    Subject,
)
from dimopt.analysis.bounds.variables import Variables
from dimopt.ir.affine import AffineExpr, Binary, Const, Dim, Symbol
from dimopt.ir.affine_map import AffineMap, IntegerSet
from dimopt.ir.affine_simplify import leaves_of
from dimopt.ir.linear import Constraint, Interval, Linear, Variable
from dimopt.ir.operation import Operation
from dimopt.ir.queries import OpFoldResult, constant_int
from dimopt.ir.types import INDEX, IntegralType, ShapedType
from dimopt.ir.values import Value


class Engine(Variables, ABC):
    """What `Constraints` needs from `ValueBounds`, which runs the models that use it."""

    def __init__(self, exact_index: bool) -> None:
        super().__init__()
        self.exact_index = exact_index
        self.context = Context()

    def at(self, op: Operation | None) -> Constraints:
        """What is known whenever `op` is about to run. With None, what holds under no guard."""
        return Constraints(self, op)

    @abstractmethod
    def definition(self, subject: Subject) -> Definition:
        """What holds whenever the subject is computed and is not poison."""

    @abstractmethod
    def range_of(self, quantity: Quantity, op: Operation | None) -> tuple[Interval, int, int]:
        """The interval, modulus and residue that the facts give the quantity at `op`."""

    @abstractmethod
    def search(
        self, op: Operation | None, is_frontier: Callable[[Subject], bool] | None = None
    ) -> Search:
        """A question asked at `op`, which does not look behind the subjects on the frontier."""


class Constraints:
    def __init__(
        self, bounds: Engine, op: Operation | None, quantity: Quantity | None = None
    ) -> None:
        self.bounds = bounds
        self.op = op
        self._quantity = quantity
        self._statements: list[Statement] = []
        self._expr: Linear | None = None
        self._may_overflow = False

    # Naming things.

    def __getitem__(self, value: OpFoldResult) -> Linear:
        """An integer, read as signed."""
        if isinstance(value, int):
            return Linear.of(value)
        number = constant_int(value)
        if number is None or not isinstance(value.type, IntegralType):
            return Linear.of(self.bounds.quantity(value, None))
        return Linear.of(value.type.signed(number))

    def axis(self, value: Value, axis: int) -> Linear:
        size = value.type.shape[axis] if isinstance(value.type, ShapedType) else None
        return Linear.of(self.bounds.quantity(value, axis) if size is None else size)

    @property
    def quantity(self) -> Quantity:
        """What the running model describes."""
        assert self._quantity
        return self._quantity

    @property
    def this(self) -> Linear:
        return Linear.of(self.quantity)

    def like(self, value: Value) -> Linear:
        """The counterpart of `this` in another value: the integer, or the size of the same axis."""
        axis = self.quantity.axis
        return self[value] if axis is None else self.axis(value, axis)

    @staticmethod
    def holds(condition: Value, truth: bool = True) -> Statement:
        return Holds(condition, truth)

    def unsigned(self, value: Value) -> Linear:
        """An integer, read as unsigned."""
        assert isinstance(value.type, IntegralType)
        signed, span = self[value], 1 << value.type.width
        if signed.number is not None:
            return Linear.of(signed.number % span)
        if self.proves(signed >= 0):
            return signed
        reading = Linear.of(Variable())
        self.add(reading >= 0, reading < span)
        negative = [signed < 0, reading.equals(signed + span), reading >= span // 2]
        self.either([signed >= 0, reading.equals(signed)], negative)
        return reading

    # Stating things.

    def add(self, *statements: Statement) -> None:
        self._statements += statements

    def mention(self, *exprs: Linear) -> None:
        """States that they have been computed, which brings in what is known of them."""
        self.add(*(variable for expr in exprs for variable in expr.terms))

    def either(self, *cases: Sequence[Statement]) -> None:
        self.add(*(cases[0] if len(cases) == 1 else [Either(*cases)]))

    def deny(self, *claims: Constraint) -> None:
        """States that they do not all hold."""
        self.either(*([violation] for claim in claims for violation in claim.violations()))

    def define(self, expr: Linear) -> None:
        """States that `this` equals `expr`. The first such statement is how it is reified."""
        self._expr = self._expr or expr
        self.add(self.this.equals(expr))

    def define_wrapping(self, expr: Linear, *, cannot_wrap: bool = False) -> None:
        """States that `this` is `expr` wrapped to its type, which says nothing unless it fits."""
        type_ = self.quantity.value.type
        assert isinstance(type_, IntegralType)
        half = 1 << type_.width >> 1
        self._may_overflow = self.bounds.exact_index and type_ is INDEX
        if self._may_overflow or cannot_wrap or self.proves(expr < half, expr >= -half):
            self.define(expr)

    def as_definition(self) -> Definition:
        return Definition(self._statements, self._expr, self._may_overflow)

    # Arithmetic beyond the linear.

    def minimum(self, arms: Sequence[Linear]) -> Linear:
        if len(arms) == 1:
            return arms[0]
        least = Linear.of(Variable())
        self.add(*(least <= arm for arm in arms))
        self.either(*([least.equals(arm)] for arm in arms))
        return least

    def maximum(self, arms: Sequence[Linear]) -> Linear:
        return -self.minimum([-arm for arm in arms])

    def product(self, *factors: Linear) -> Linear:
        return reduce(self._multiply, factors, Linear.of(1))

    def _multiply(self, lhs: Linear, rhs: Linear) -> Linear:
        if lhs.number is not None:
            return rhs * lhs.number
        if rhs.number is not None:
            return lhs * rhs.number
        self.mention(lhs, rhs)
        left, right = self.interval(lhs), self.interval(rhs)
        for factor, other in ((left, rhs), (right, lhs)):
            if factor.number is not None:
                return other * factor.number
        product = self.bounds.product(lhs, rhs)
        # McCormick's envelope: the sign of (lhs - a) * (rhs - b) is known at each corner.
        for a, a_sign in zip(left, (1, -1), strict=True):
            for b, b_sign in zip(right, (1, -1), strict=True):
                if a is not None and b is not None:
                    self.add((product - lhs * b - rhs * a + a * b) * (a_sign * b_sign) >= 0)
        return product

    def divmod(self, dividend: Linear, divisor: Linear) -> tuple[Linear, Linear]:
        """The floor of the quotient and what remains. Nothing is known if the divisor is 0."""
        if number := self.interval(divisor).number:
            sign = 1 if number > 0 else -1
            quotient = self.bounds.quotient(dividend * sign, number * sign)
            return quotient, dividend - quotient * number
        quotient, rest = Linear.of(Variable()), Linear.of(Variable())
        signs = Either(
            [dividend >= 0, quotient >= 0, quotient <= dividend, rest <= dividend],
            [dividend < 0, quotient < 0, quotient >= dividend],
        )
        whole = dividend.equals(self.bounds.product(quotient, divisor) + rest)
        self.either([divisor <= 0], [divisor > 0, rest >= 0, rest < divisor, whole, signs])
        return quotient, rest

    def floordiv(self, dividend: Linear, divisor: Linear) -> Linear:
        return self.divmod(dividend, divisor)[0]

    def ceildiv(self, dividend: Linear, divisor: Linear) -> Linear:
        if (number := divisor.number) and number > 0:
            return self.bounds.quotient(dividend + number - 1, number)
        return -self.floordiv(-dividend, divisor)

    def apply(self, map_: AffineMap, operands: Sequence[Value]) -> list[Linear]:
        """The map's results. Affine arithmetic does not wrap."""
        return self._evaluate(map_.results, map_.dim_count, operands)

    def members(self, set_: IntegerSet, operands: Sequence[Value]) -> list[Constraint]:
        """The constraints that put the operands in the set."""
        rows = self._evaluate([expr for expr, _ in set_.constraints], set_.dim_count, operands)
        kinds = [is_equality for _, is_equality in set_.constraints]
        return list(map(Constraint, rows, kinds))

    def _evaluate(
        self, exprs: Sequence[AffineExpr], dim_count: int, operands: Sequence[Value]
    ) -> list[Linear]:
        leaves = [*map(Dim, range(dim_count)), *map(Symbol, range(len(operands) - dim_count))]
        inputs = {  # One that is not used may be poison.
            leaf: self[operand]
            for leaf, operand in zip(leaves, operands, strict=True)
            if any(leaf in leaves_of(expr) for expr in exprs)
        }
        self.mention(*inputs.values())

        def evaluate(expr: AffineExpr) -> Linear:
            if isinstance(expr, Const):
                return Linear.of(expr.value)
            if isinstance(expr, Dim | Symbol):
                return inputs[expr]
            assert isinstance(expr, Binary)
            lhs, rhs = evaluate(expr.lhs), evaluate(expr.rhs)
            if expr.operator == "+":
                return lhs + rhs
            if expr.operator == "*":
                return self.product(lhs, rhs)
            if rhs.number is not None and rhs.number <= 0:
                return Linear.of(Variable())
            if expr.operator == "ceildiv":
                return self.ceildiv(lhs, rhs)
            return self.divmod(lhs, rhs)[expr.operator == "mod"]

        return [evaluate(expr) for expr in exprs]

    # Asking.

    def premises(self) -> list[Statement]:
        """All that has been stated, and the guards around the op."""
        guards = self.bounds.context.guards(self.op) if self.op else []
        return [*self._statements, *guards]

    def is_impossible(self, *statements: Statement) -> bool:
        """True only if no run that gets here makes all the statements true."""
        return self.bounds.search(self.op).is_impossible([*statements, *self.premises()])

    def proves(self, *claims: Constraint) -> bool:
        return all(
            self._is_plainly_false(violation.expr) or self.is_impossible(violation)
            for claim in claims
            for violation in claim.violations()
        )

    def _is_plainly_false(self, expr: Linear) -> bool:
        """Whether the facts' ranges alone rule out `expr >= 0`. That spares most searches."""
        greatest = expr.constant
        for variable, factor in expr.terms.items():
            if not isinstance(variable, Quantity):
                return False
            if self.bounds.exact_index and self.bounds.definition(variable).may_overflow:
                return False
            end = self.bounds.range_of(variable, self.op)[0][factor > 0]
            if end is None:
                return False
            greatest += factor * end
        return greatest < 0

    def decide(self, *claims: Constraint) -> bool | None:
        """True if the claims always hold here, False if they never all do, else None."""
        if self.proves(*claims):
            return True
        return False if self.is_impossible(*claims) else None

    def follows_from(self, result: Linear, *sources: Linear) -> bool:
        """True only if `result` is poison whenever all the `sources` are."""
        if any(source.number is not None for source in sources):
            return True
        wanted = {variable for source in sources for variable in source.terms}
        return self.bounds.search(self.op).always_mentions(
            [*result.terms, *self.premises()], wanted
        )

    def truth_of(self, condition: Value) -> bool | None:
        """The value that an `i1` always has here."""
        return next((t for t in (True, False) if self.is_impossible(Holds(condition, not t))), None)

    def interval(self, expr: Linear) -> Interval:
        """Constant bounds."""
        if expr.number is not None:
            return Interval(expr.number, expr.number)
        return self.bounds.search(self.op).interval(self.premises(), expr)
