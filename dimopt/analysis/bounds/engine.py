"""Finds and remembers the definition of each subject, from its op's model and from the facts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from itertools import product as pairs

from dimopt.analysis.bounds.constraints import Constraints, Engine
from dimopt.analysis.bounds.rules import models_of, on_condition, on_entry, on_exit
from dimopt.analysis.bounds.search import Effort, Search
from dimopt.analysis.bounds.statements import (
    Definition,
    Either,
    Entered,
    Holds,
    Passed,
    Product,
    Quantity,
    Quotient,
    Statement,
    Subject,
)
from dimopt.analysis.facts import Facts
from dimopt.ir.linear import Interval, Linear, Variable
from dimopt.ir.operation import Operation
from dimopt.ir.shaped import ShapedResults
from dimopt.ir.types import INDEX
from dimopt.ir.values import Value

QUICK = Effort(definitions=40, cases=16)
"""For a pass that asks about every op, and so needs each question to take bounded time."""
HASTY = Effort(definitions=10, cases=4)
MAX_LONG_SEARCHES = 100
"""After so many `QUICK` questions gather twice what `HASTY` allows, the rest are `HASTY`."""
THOROUGH = Effort(definitions=100_000, cases=512)

MAX_NESTING = 24
"""A model may ask questions of its own, which need further definitions, only so deep."""

_WORD_SIZED = 1 << 40
"""With exact `index` arithmetic, a bound this large is taken to come only from the type's width."""

_NOTHING = Definition()


class ValueBounds(Engine):
    """Answers questions about the IR under `root`, which must not change meanwhile.

    With `exact_index`, `index` arithmetic is read as if it could not overflow, and the answers must
    not be used to rewrite.
    """

    def __init__(
        self, root: Operation, *, exact_index: bool = False, effort: Effort = QUICK
    ) -> None:
        super().__init__(exact_index)
        self.facts = Facts(root)
        self._effort = effort
        self._nesting = 0
        self._long_searches = 0
        self._definitions: dict[Subject, Definition] = {}
        self._relations: dict[tuple[Product, Product], Sequence[Statement]] = {}

    def search(
        self, op: Operation | None, is_frontier: Callable[[Subject], bool] | None = None
    ) -> Search:
        effort = QUICK if self._nesting > 1 else self._effort
        if self._effort is QUICK and self._long_searches >= MAX_LONG_SEARCHES:
            effort = HASTY
        described = count(1)

        def describe(subject: Subject) -> Sequence[Statement]:
            self._long_searches += next(described) == 2 * HASTY.definitions
            stops = is_frontier is not None and is_frontier(subject)
            definition = _NOTHING if stops else self.definition(subject)
            if isinstance(subject, Quantity) and not definition.may_overflow:
                return [*definition.statements, *self._seed(subject, op)]
            return definition.statements

        return Search(describe, self._relation, effort)

    def range_of(self, quantity: Quantity, op: Operation | None) -> tuple[Interval, int, int]:
        value, axis = quantity.value, quantity.axis
        if op is not None and self.context.dominance.is_available(value, op):
            facts = self.facts.at(op, value, axis)
        else:
            facts = self.facts[value] if axis is None else self.facts.axis(value, axis)
        interval = Interval(facts.smin, facts.smax)
        if self.exact_index and (axis is not None or value.type is INDEX) and not interval.number:
            interval = Interval(
                facts.smin if facts.smin > -_WORD_SIZED else None,
                facts.smax if facts.smax < _WORD_SIZED else None,
            )
        return interval, facts.modulus, facts.residue

    def _seed(self, quantity: Quantity, op: Operation | None) -> list[Statement]:
        interval, modulus, residue = self.range_of(quantity, op)
        this = Linear.of(quantity)
        statements: list[Statement] = [*interval.around(this)]
        if modulus > 1 and interval.number is None:
            statements.append(this.equals(Linear({Variable(): modulus}, residue)))
        return statements

    def stipulate(self, value: Value, expr: Linear) -> None:
        """Takes an integer that nothing has asked about yet to equal `expr`."""
        quantity = self.quantity(value, None)
        self._definitions[quantity] = Definition([Linear.of(quantity).equals(expr)], expr)

    def definition(self, subject: Subject) -> Definition:
        if type(subject) is Variable:
            return _NOTHING
        if subject not in self._definitions:
            if self._nesting >= MAX_NESTING:
                return _NOTHING
            # While its model runs it is a free variable, as an induction over a loop needs.
            self._definitions[subject] = _NOTHING
            self._nesting += 1
            self._definitions[subject] = self._define(subject)
            self._nesting -= 1
        return self._definitions[subject]

    def _define(self, subject: Subject) -> Definition:
        known = self.at(None)
        match subject:
            case Quantity():
                known = Constraints(self, subject.value.owner, subject)
                self._describe_quantity(subject, known)
            case Quotient():
                rest = subject.dividend - Linear.of(subject) * subject.divisor
                known.add(rest >= 0, rest < subject.divisor)
            case Holds(condition, truth):
                known = self.at(op := condition.op)
                known.add(known[condition].equals(-1 if truth else 0))
                for model in models_of(op, on_condition) if op else ():
                    model(op, truth, known)
            case Entered(block):
                known = self.at(op := self.context.way_in(block))
                for model in models_of(op, on_entry) if op else ():
                    model(op, block, known)
            case Passed(op):
                for model in models_of(op, on_exit):
                    model(op, known)
        return known.as_definition()

    def _describe_quantity(self, quantity: Quantity, known: Constraints) -> None:
        value, axis = quantity.value, quantity.axis
        op = value.op or self.context.way_in(value.block)
        if op is not None:
            for model in models_of(op):
                model(op, quantity, known)
        if axis is not None:
            size = value.op.size_of(value, axis) if isinstance(value.op, ShapedResults) else None
            if size is not None:
                known.define(known.axis(*size) if isinstance(size, tuple) else known[size])
            known.add(known.this >= 0)

    def _relation(self, first: Product, second: Product) -> Sequence[Statement]:
        if (first, second) not in self._relations and self._nesting < MAX_NESTING:
            self._relations[first, second] = ()
            self._nesting += 1
            self._relations[first, second] = self._order_by_common_factor(first, second)
            self._nesting -= 1
        return self._relations.get((first, second), ())

    def _order_by_common_factor(self, first: Product, second: Product) -> Sequence[Statement]:
        """a * s and b * s are equal if a = b, and for s >= 0 are at least s apart otherwise."""
        gap = Linear.of(first) - Linear.of(second)
        orders = [[(each.lhs, each.rhs), (each.rhs, each.lhs)] for each in (first, second)]
        for (a, scale), (b, other_scale) in pairs(*orders):
            if self.at(None).proves(scale.equals(other_scale)):
                above, below = [a > b, gap >= scale], [a < b, gap <= -scale]
                return [Either([a.equals(b), gap.equals(0)], [scale < 0], above, below)]
        return ()
