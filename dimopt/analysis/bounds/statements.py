"""What the engine reasons about: variables that stand for parts of the IR, and statements.

Each subject has a definition, which holds in every run that computes it and does not get poison.
A definition joins a question only once a statement in force mentions its subject, so what is true
only in one arm of a branch stays inside that case. It may therefore mention only subjects whose
poison it would share.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from dimopt.ir.blocks import Block
from dimopt.ir.linear import Constraint, Linear, Variable
from dimopt.ir.operation import Operation
from dimopt.ir.values import Value


class Quantity(Variable):
    """An integer value, read as signed, or the size of one axis of a shaped value."""

    __slots__ = ("axis", "value")

    def __init__(self, value: Value, axis: int | None) -> None:
        self.value = value
        self.axis = axis


class Quotient(Variable):
    """`dividend floordiv divisor`, for a positive divisor."""

    __slots__ = ("dividend", "divisor")

    def __init__(self, dividend: Linear, divisor: int) -> None:
        self.dividend = dividend
        self.divisor = divisor


class Product(Variable):
    __slots__ = ("lhs", "rhs")

    def __init__(self, lhs: Linear, rhs: Linear) -> None:
        self.lhs = lhs
        self.rhs = rhs


class Holds(NamedTuple):
    """The `i1` value has this truth."""

    condition: Value
    truth: bool


class Entered(NamedTuple):
    """Control has reached the block."""

    block: Block


class Passed(NamedTuple):
    """The op has run to its end."""

    op: Operation


class Either:
    """All the statements of at least one case are true."""

    __slots__ = ("cases",)

    def __init__(self, *cases: Sequence[Statement]) -> None:
        self.cases = cases


Subject: TypeAlias = Variable | Holds | Entered | Passed
Statement: TypeAlias = Constraint | Either | Subject
"""A bare variable states only that it has been computed."""


class Definition(NamedTuple):
    statements: Sequence[Statement] = ()
    expr: Linear | None = None
    """What a quantity equals, in the terms in which its op computes it."""
    may_overflow: bool = False
    """Whether that is exact arithmetic which the machine's might differ from."""
