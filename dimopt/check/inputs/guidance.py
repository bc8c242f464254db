"""Steers inputs toward the sides of decisions that no input has reached yet.

Each run records the two numbers at every decision. A side that was missed becomes a goal, which is
met by moving the variable behind one of the numbers, or by filling the data with one value.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from math import ceil, floor, isfinite
from typing import NamedTuple

from dimopt.check.changes import Changes
from dimopt.check.inputs.data import Style
from dimopt.check.inputs.search import InputSearch
from dimopt.check.inputs.variables import InputSpec, Numbers
from dimopt.check.options import Effort
from dimopt.check.run.calls import Call
from dimopt.check.run.coverage import (
    Decision,
    Observation,
    RunCoverage,
    is_control_flow,
)
from dimopt.check.run.runner import Runner
from dimopt.dialects.arith.casts import IndexCastOp
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.interp import Frame, LimitError, Listener, Origin
from dimopt.ir import FunctionLike, IntegralType, LoopLike, Operation, Value
from dimopt.ir.queries import constant_of

_TELLING_STYLES = (Style.SIGNED, Style.NEGATIVE, Style.MIXED)
_MOST_VARIABLES = 6
_MOST_PROBES = 6
_LARGEST_LEAP = 1 << 16


class Urgency(IntEnum):
    CONTROL_FLOW = 0
    """It decides whether changed code runs."""
    NOVEL = 1
    """The other module has no such op, or it is the edge of an assumption."""
    CHANGED = 2
    UNCHANGED = 3


class Goal(NamedTuple):
    decision: Decision
    side: int
    branch: Operation | None = None
    """With a branch, the goal is the input nearest to the edge at which the branch turns."""


class _Start(NamedTuple):
    """The input that has come closest to a goal."""

    urgency: Urgency
    runner: Runner
    spec: InputSpec
    seen: Observation


class Guidance:
    def __init__(self, search: InputSearch, changes: Changes, settled: set[Goal]) -> None:
        """`settled` are the goals that have been met or tried, also for other functions."""
        self._search = search
        self._space = search.space
        self._changes = changes
        self._settled = settled
        self._pending: dict[Goal, _Start] = {}
        self._tried: set[Hashable] = set()
        self._mirrors: dict[Decision, set[Origin]] = {}
        """For each decision, the variables that its left number has been equal to in every run."""
        self._branches: dict[Operation, set[Decision]] = {}
        self._opaque_branches: set[Operation] = set()
        self.was_cut_short = False
        """Whether a limit kept some goal from being tried."""

    def record(self, spec: InputSpec, runner: Runner, run: RunCoverage) -> None:
        """Takes in one run of an input that the first module accepts."""
        self._tried.add(_identity(spec))
        for decision, seen in run.observations.items():
            equal = {origin for origin, number in spec.numbers.items() if number == seen.left}
            self._mirrors[decision] = self._mirrors.get(decision, equal) & equal
            for side in decision.sides:
                self._offer(Goal(decision, side), runner, spec, seen)
        self._opaque_branches |= run.opaque_branches
        for branch, decision in run.guards:
            self._branches.setdefault(branch, set()).add(decision)
            if decision in run.observations:
                for side in decision.sides:
                    self._offer(
                        Goal(decision, side, branch), runner, spec, run.observations[decision]
                    )

    def has_goal(self, least_urgent: Urgency) -> bool:
        if least_urgent >= Urgency.NOVEL and self._tile_edges:
            return True
        return any(start.urgency <= least_urgent for start in self._pending.values())

    def pursue_goal(self, limits: Effort) -> InputSpec | None:
        """Tries the most urgent goal, once. Gives a new input that may meet it, if one is found."""
        goal = min(self._pending, key=lambda each: self._pending[each].urgency, default=None)
        if goal and (self._pending[goal].urgency <= Urgency.NOVEL or not self._tile_edges):
            self._settled.add(goal)
            spec = self._solve(goal, self._pending.pop(goal), limits)
        else:
            spec = self._tile_edges.pop(0)
        if spec is None or _identity(spec) in self._tried:
            return None
        self._tried.add(_identity(spec))
        return spec

    def has_exhausted(self, branch: Operation) -> bool:
        """Whether no input that the first module accepts can take the branch a new way.

        That is so if it only compares variables with constants, and each such edge has been tried.
        """
        if self.was_cut_short or any(goal.branch for goal in self._pending):
            return False
        decisions = () if branch in self._opaque_branches else self._branches.get(branch, ())
        return bool(decisions) and all(map(self._is_direct, decisions))

    def _is_direct(self, decision: Decision) -> bool:
        """Whether it compares an input variable, as it is, with a constant."""
        left, right = decision.left, decision.right
        if not (isinstance(left, Value) and isinstance(right, Value) and constant_of(right)):
            return False
        while left.op and isinstance(left.op, IndexCastOp | AssumeIntOp):
            left = left.op.operands[left.index]
        is_computed = left.op and any(
            isinstance(each.type, IntegralType) for each in left.op.operands[:1]
        )
        return bool(self._mirrors.get(decision)) and not is_computed

    def _offer(self, goal: Goal, runner: Runner, spec: InputSpec, seen: Observation) -> None:
        if goal in self._settled:
            self._pending.pop(goal, None)
            return
        if _meets(goal, seen):
            self._settled.add(goal)
            self._pending.pop(goal, None)
        elif (old := self._pending.get(goal)) is None:
            self._pending[goal] = _Start(self._urgency(goal), runner, spec, seen)
        elif abs(seen.gap - goal.side) < abs(old.seen.gap - goal.side):
            self._pending[goal] = old._replace(spec=spec, seen=seen)

    def _urgency(self, goal: Goal) -> Urgency:
        op, kind = goal.branch or goal.decision.op, goal.decision.kind
        if is_control_flow(op) and (self._changes.is_changed(op) or op.successors):
            return Urgency.CONTROL_FLOW
        if kind == "assumption" or self._changes.is_novel(op):
            return Urgency.NOVEL
        return Urgency.CHANGED if self._changes.is_changed(op) else Urgency.UNCHANGED

    def _solve(self, goal: Goal, start: _Start, limits: Effort) -> InputSpec | None:
        def probe(spec: InputSpec) -> Observation | None:
            return self._probe(goal.decision, start.runner, spec, limits)

        spec, seen = start.spec, start.seen
        if not isfinite(seen.gap):
            return None
        is_integer = isinstance(seen.gap, int)
        for moved in self._direct_moves(goal, start) if is_integer else ():
            # Only sizes matter here, so the data may as well be of a kind that shows faults.
            style = self._space.rng.choice(_TELLING_STYLES)
            fresh = spec._replace(numbers=moved, style=style, fill=None)
            if _identity(fresh) in self._tried and not goal.branch:
                continue
            if (found := probe(fresh)) is None or goal.side in found.sides:
                return fresh
        if self._is_direct(goal.decision):
            return None
        if not is_integer and (filled := self._by_fill(goal, start, probe)):
            return filled
        if start.urgency <= (Urgency.CHANGED if is_integer else Urgency.NOVEL):
            for variable in [*self._space.groups][:_MOST_VARIABLES]:
                if solved := self._by_variable(goal, start, variable, probe):
                    return solved
        return self._by_fill(goal, start, probe) if is_integer else None

    def _direct_moves(self, goal: Goal, start: _Start) -> Iterator[Numbers]:
        """As if each of the two numbers were simply the variable that has its value."""
        numbers, seen = start.spec.numbers, start.seen
        slopes = [(each, 1) for each in self._space.groups if numbers[each] == seen.left]
        slopes += [(each, -1) for each in self._space.groups if numbers[each] == seen.right]
        for variable, slope in slopes[:_MOST_VARIABLES]:
            wanted = numbers[variable] + slope * (goal.side - int(seen.gap))
            moved = self._moved(goal, numbers, variable, wanted, is_least=slope * goal.side >= 0)
            gap = seen.gap + slope * (moved[variable] - numbers[variable])
            if moved[variable] != numbers[variable] and (gap > 0) - (gap < 0) == goal.side:
                yield moved

    def _by_variable(
        self,
        goal: Goal,
        start: _Start,
        variable: Origin,
        probe: Callable[[InputSpec], Observation | None],
    ) -> InputSpec | None:
        """The secant method. It leaps over a plateau, such as that of a count of tiles."""
        numbers, step = start.spec.numbers, self._space.step(variable)
        old, gap, best = numbers[variable], start.seen.gap, None
        moved = self._moved(goal, numbers, variable, old + step)
        if moved[variable] == old:
            moved = self._moved(goal, numbers, variable, old - step, is_least=False)
        for _ in range(_MOST_PROBES):
            spec, new = start.spec._replace(numbers=moved), moved[variable]
            if new == old or (found := probe(spec)) is None or not isfinite(found.gap):
                break
            if goal.side in found.sides:
                best = spec
                if not goal.branch or abs(found.gap) <= 1:
                    break
            if found.gap != gap:
                slope = (found.gap - gap) / (new - old)
                distance, is_least = (goal.side - found.gap) / slope, slope * goal.side >= 0
                wanted = new + (ceil(distance) if is_least else floor(distance))
                moved = self._moved(goal, numbers, variable, wanted, is_least)
            elif start.urgency == Urgency.CONTROL_FLOW and 0 <= new < _LARGEST_LEAP and not best:
                moved = self._moved(goal, numbers, variable, 8 * new + 1)
            else:
                break
            old, gap = new, found.gap
        return best

    def _by_fill(
        self, goal: Goal, start: _Start, probe: Callable[[InputSpec], Observation | None]
    ) -> InputSpec | None:
        kinds = {isinstance(element, IntegralType) for _, element in self._search.inputs.data}
        if not kinds or goal.decision.kind == "assumption":
            return None
        is_integer = isinstance(start.seen.gap, int) if len(kinds) > 1 else kinds.pop()
        number = round if is_integer else float
        target = goal.side * _margin(start.seen)
        spec = start.spec._replace(fill=number(start.seen.right + target))
        points: list[tuple[float, float]] = []
        while start.urgency <= Urgency.NOVEL and len(points) < 4 and spec.fill is not None:
            if (found := probe(spec)) is None or goal.side in found.sides:
                break
            points.append((spec.fill, found.gap))
            (x0, y0), (x1, y1) = points[-2:] if len(points) > 1 else (points[0], points[0])
            wanted = x1 + (target - y1) * (x1 - x0) / (y1 - y0) if y0 != y1 else x1 + 1
            if not isfinite(wanted) or (len(points) > 1 and y0 == y1):
                return None
            spec = spec._replace(fill=number(wanted))
        return spec

    @cached_property
    def _tile_edges(self) -> list[InputSpec]:
        """Sizes past each new constant: a tile size in an affine map is no decision to record."""
        spec, space = self._search.first and self._search.first.spec, self._space
        tiles = [each for each in self._changes.constants.new_integers if 2 < each <= _LARGEST_LEAP]
        return [
            spec._replace(
                numbers=space.with_room_for(
                    space.moved(spec.numbers, variable, 2 * tile + 1), variable
                )
            )
            for tile in tiles[:4]
            for variable in [*filter(space.is_size, space.groups)][:_MOST_VARIABLES]
            if spec
        ]

    def _moved(
        self, goal: Goal, numbers: Numbers, variable: Origin, value: int, is_least: bool = True
    ) -> Numbers:
        move = self._space.moved if is_least else self._space.lowered
        moved = move(numbers, variable, value)
        # The other sizes may be what leads to a branch.
        return moved if goal.branch else self._space.with_room_for(moved, variable)

    def _probe(
        self, decision: Decision, runner: Runner, spec: InputSpec, limits: Effort
    ) -> Observation | None:
        """What the decision sees on `spec`. The run ends there, unless it may come back to it."""
        call = self._search.build(spec, limits)
        error = None if isinstance(call, Call) else call.error
        if isinstance(call, Call):
            coverage, stop = RunCoverage({decision.op: [decision]}), _StopAt(decision)
            with suppress(_Stopped):
                error = runner.run(call, coverage, stop, effort=limits).error
            if seen := coverage.observations.get(decision):
                return seen
        self.was_cut_short |= isinstance(error, LimitError)
        return None


class _Stopped(Exception):
    pass


class _StopAt(Listener):
    tolerates_speculation = True

    def __init__(self, decision: Decision) -> None:
        op = decision.op
        holders = [each for each in op.ancestors() if each.enclosing(FunctionLike)]
        repeats = any(isinstance(each, LoopLike) or not is_control_flow(each) for each in holders)
        self._op = None if repeats or op.block.terminator.successors else op

    def before_op(self, op: Operation, frame: Frame) -> None:
        if op is self._op:
            raise _Stopped


def _margin(seen: Observation) -> float:
    """How far past an edge an input may lie and still count as being next to it."""
    return 1 if isinstance(seen.gap, int) else max(abs(seen.right), 1) / 16


def _meets(goal: Goal, seen: Observation) -> bool:
    if goal.branch or (isinstance(seen.gap, float) and goal.decision.kind == "comparison"):
        return (seen.gap > 0) - (seen.gap < 0) == goal.side and abs(seen.gap) <= _margin(seen)
    return goal.side in seen.sides


def _identity(spec: InputSpec) -> Hashable:
    return frozenset(spec.numbers.items()), spec.fill, spec.previous
