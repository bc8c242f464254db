"""Joins the ops' dim groups into classes, and picks the factor of each group."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd, lcm
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.dialects.arith.ops import DivUIOp
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.tracing import trace_size
from dimopt.interfaces.blocking import BlockingModel, ChosenFactors, DimGroup, Requirement
from dimopt.interfaces.blocking_defaults import blocking_model
from dimopt.ir import (
    Axis,
    FloatType,
    IntegralType,
    IteratorType,
    Operation,
    ShapedType,
    Type,
    Value,
    constant_int,
)

LARGEST_FACTOR = 1 << 16
"""A size shifted left by 32 is a multiple of 2^32, but no back end wants such a tile."""

CONSTANT_SIZE = "its size is a constant"


class Policy(NamedTuple):
    max_factor: int = LARGEST_FACTOR
    ops: Sequence[str] = ()
    """The computations that may be blocked; with none listed, all."""
    reductions: bool = True


class Verdict(NamedTuple):
    """What becomes of one loop of one computation."""

    group: DimGroup
    divisor: int
    factor: int
    reason: str


class Plan:
    def __init__(self, function: Operation, facts: Facts, policy: Policy) -> None:
        self.facts = facts
        self.policy = policy
        self.models: dict[Operation, BlockingModel] = {
            op: model
            for op in function.walk()
            if any(_may_be_dynamic(value.type) for value in op.operands + op.results)
            and (model := blocking_model(op))
        }
        self.factors: dict[Operation, ChosenFactors] = {}
        """The factors of each op that is to be rebuilt."""
        self.classes: list[list[Verdict]] = []
        for groups in _connected(g for model in self.models.values() for g in model.dim_groups()):
            self._decide(groups)
        for op, model in self.models.items():
            if partners := model.partners():
                self._agree([op, *partners])

    def _divisor(self, requirement: Requirement) -> int:
        op, number, axis = requirement
        return abs(number) if isinstance(number, int) else self.facts.at(op, number, axis).divisor

    def _decide(self, groups: list[DimGroup]) -> None:
        """Each group rests on what holds where its own op runs: a class may span a branch."""
        computations = [group for group in groups if group.loop]
        if not computations:
            return
        verdicts = []
        divisors = [lcm(*map(self._divisor, group.requirements)) for group in computations]
        room = min(self.policy.max_factor, LARGEST_FACTOR)
        if max(divisors) > 1:
            room //= _earlier_factor(computations)
        factors = {divisor: _largest_divisor(divisor, room) for divisor in set(divisors)}
        for group, divisor in zip(computations, divisors, strict=True):
            reason = self._static(group) if divisor > 1 else ""
            reason = reason or group.reason or self._excluded(group)
            verdicts.append(Verdict(group, divisor, 1 if reason else factors[divisor], reason))
            self._record(group, verdicts[-1].factor)
        self.classes.append(verdicts)
        if shared := gcd(*(verdict.factor for verdict in verdicts if verdict.factor > 1)):
            for group in groups:
                if not group.loop:
                    self._record(group, gcd(shared, *map(self._divisor, group.requirements)))

    def _static(self, group: DimGroup) -> str:
        """Blocking an axis of one possible size would only hide that size."""
        op, value, axis = group.requirements[0]
        assert isinstance(value, Value)
        return "" if self.facts.at(op, value, axis).constant is None else CONSTANT_SIZE

    def _excluded(self, group: DimGroup) -> str:
        if self.policy.ops and group.op.name not in self.policy.ops:
            return "the option 'ops' does not list it"
        if group.loop is not IteratorType.PARALLEL and not self.policy.reductions:
            return "it reduces over that axis, and 'reductions' is false"
        return ""

    def _record(self, group: DimGroup, factor: int) -> None:
        if factor > 1:
            self.factors.setdefault(group.op, ChosenFactors())[group.key] = factor

    def _agree(self, ops: Sequence[Operation]) -> None:
        """Keeps only the factors that all these ops have."""
        tables = [self.factors.get(op, ChosenFactors()) for op in ops]
        if not all(table == tables[0] for table in tables):
            agreed = set.intersection(*(set(table.items()) for table in tables))
            for table in tables:
                table.clear()
                table.update(agreed)


def _may_be_dynamic(type_: Type) -> bool:
    """A dialect's own type may hold a tensor."""
    if isinstance(type_, ShapedType):
        return bool(type_.dynamic_axes)
    return not isinstance(type_, IntegralType | FloatType)


def _connected(groups: Iterable[DimGroup]) -> list[list[DimGroup]]:
    """The groups, in classes that share axes, in the order of the text."""
    parent: dict[Axis, Axis] = {}

    def root(axis: Axis) -> Axis:
        while (above := parent.setdefault(axis, axis)) != axis:
            parent[axis] = parent[above]
            axis = parent[axis]
        return axis

    groups = list(groups)
    for group in groups:
        first = root(group.axes[0])
        for axis in group.axes[1:]:
            parent[root(axis)] = first
    classes: dict[Axis, list[DimGroup]] = {}
    for group in groups:
        classes.setdefault(root(group.axes[0]), []).append(group)
    return list(classes.values())


def _largest_divisor(number: int, limit: int) -> int:
    return next((each for each in range(min(number, limit), 1, -1) if number % each == 0), 1)


def _earlier_factor(groups: Sequence[DimGroup]) -> int:
    """N if these axes are the `?` of an earlier `?xN`, so that a second run keeps to the limit."""
    for value, axis in (each for group in groups[:8] for each in group.axes):
        size, following = trace_size(value, axis), shape_of(value.type)[axis + 1 : axis + 2]
        if isinstance(size, Value) and isinstance(size.op, DivUIOp):
            divisor = constant_int(size.op.rhs)
            if divisor and (divisor,) == following:
                return divisor
    return 1
