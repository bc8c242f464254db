"""Groups a function's dynamic axes into classes, and picks the factor of each lane."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd, lcm
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.dialects.arith.ops import DivUIOp
from dimopt.dialects.hal.interface import InterfaceBindingSubspanOp
from dimopt.dialects.tensor.sized import Axis, shape_of
from dimopt.dialects.tensor.tracing import trace_size
from dimopt.ir import Operation, Value, constant_int
from dimopt.ir.structure import IteratorType, Structure, structure_of
from dimopt.transforms.blocking.along_axis import Ordered, OrderedStructure
from dimopt.transforms.blocking.lanes import (
    BindingAccess,
    Lane,
    Need,
    computation_lanes,
    passing_lanes,
    shaped_type,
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

    lane: Lane
    divisor: int
    factor: int
    obstacle: str


class Plan:
    def __init__(self, function: Operation, facts: Facts, policy: Policy) -> None:
        self.facts = facts
        self.policy = policy
        self.structures: dict[Operation, Structure] = {}
        self.factors: dict[Operation, dict[object, int]] = {}
        """For each op to be rebuilt, the factors above 1 by lane key."""
        self.classes: list[list[Verdict]] = []
        for lanes in _connected(self._lanes_in(function)):
            self._decide(lanes)
        for binding in dict.fromkeys(
            op.binding if isinstance(op, BindingAccess) else op.results[0]
            for op in self.factors
            if isinstance(op, InterfaceBindingSubspanOp | BindingAccess)
        ):
            self._agree_on_binding(binding)

    def _lanes_in(self, function: Operation) -> list[Lane]:
        lanes: list[Lane] = []
        for op in function.walk():
            if any(
                (type_ := shaped_type(v)) and type_.dynamic_axes for v in op.operands + op.results
            ):
                structure = OrderedStructure(op) if isinstance(op, Ordered) else structure_of(op)
                if structure:
                    self.structures[op] = structure
                lanes += computation_lanes(structure) if structure else passing_lanes(op)
        return lanes

    def _divisor(self, need: Need) -> int:
        op, number, axis = need
        return abs(number) if isinstance(number, int) else self.facts.at(op, number, axis).divisor

    def _decide(self, lanes: list[Lane]) -> None:
        """Each lane rests on what holds where its own op runs: a class may span a branch."""
        computations = [lane for lane in lanes if lane.loop]
        if not computations:
            return
        verdicts = []
        divisors = [lcm(*map(self._divisor, lane.needs)) for lane in computations]
        room = min(self.policy.max_factor, LARGEST_FACTOR)
        if max(divisors) > 1:
            room //= _earlier_factor(computations)
        factors = {divisor: _largest_divisor(divisor, room) for divisor in set(divisors)}
        for lane, divisor in zip(computations, divisors, strict=True):
            obstacle = self._static(lane) if divisor > 1 else ""
            obstacle = obstacle or lane.obstacle or self._excluded(lane)
            verdicts.append(Verdict(lane, divisor, 1 if obstacle else factors[divisor], obstacle))
            self._record(lane, verdicts[-1].factor)
        self.classes.append(verdicts)
        if shared := gcd(*(verdict.factor for verdict in verdicts if verdict.factor > 1)):
            for lane in lanes:
                if not lane.loop:
                    self._record(lane, gcd(shared, *map(self._divisor, lane.needs)))

    def _static(self, lane: Lane) -> str:
        """Blocking an axis of one possible size would only hide that size."""
        op, value, axis = lane.needs[0]
        assert isinstance(value, Value)
        return "" if self.facts.at(op, value, axis).constant is None else CONSTANT_SIZE

    def _excluded(self, lane: Lane) -> str:
        if self.policy.ops and lane.op.name not in self.policy.ops:
            return "the option 'ops' does not list it"
        if lane.loop is not IteratorType.PARALLEL and not self.policy.reductions:
            return "it reduces over that axis, and 'reductions' is false"
        return ""

    def _record(self, lane: Lane, factor: int) -> None:
        if factor > 1:
            self.factors.setdefault(lane.op, {})[lane.key] = factor

    def _agree_on_binding(self, binding: Value) -> None:
        """A binding has one type, so an axis is blocked for all its loads and stores or none."""
        assert binding.op
        tables = [self.factors.get(op, {}) for op in (binding.op, *binding.users)]
        if not all(table == tables[0] for table in tables):
            agreed = set.intersection(*(set(table.items()) for table in tables))
            for table in tables:
                table.clear()
                table.update(agreed)


def _connected(lanes: Iterable[Lane]) -> list[list[Lane]]:
    """The lanes, grouped by the axes that they share, in the order of the text."""
    parent: dict[Axis, Axis] = {}

    def root(axis: Axis) -> Axis:
        while (above := parent.setdefault(axis, axis)) != axis:
            parent[axis] = parent[above]
            axis = parent[axis]
        return axis

    lanes = list(lanes)
    for lane in lanes:
        first = root(lane.axes[0])
        for axis in lane.axes[1:]:
            parent[root(axis)] = first
    groups: dict[Axis, list[Lane]] = {}
    for lane in lanes:
        groups.setdefault(root(lane.axes[0]), []).append(lane)
    return list(groups.values())


def _largest_divisor(number: int, limit: int) -> int:
    return next((each for each in range(min(number, limit), 1, -1) if number % each == 0), 1)


def _earlier_factor(lanes: Sequence[Lane]) -> int:
    """N if these axes are the `?` of an earlier `?xN`, so that a second run keeps to the limit."""
    for value, axis in (each for lane in lanes[:8] for each in lane.axes):
        size, following = trace_size(value, axis), shape_of(value.type)[axis + 1 : axis + 2]
        if isinstance(size, Value) and isinstance(size.op, DivUIOp):
            divisor = constant_int(size.op.rhs)
            if divisor and (divisor,) == following:
                return divisor
    return 1
