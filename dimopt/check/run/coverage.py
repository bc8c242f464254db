"""Records which blocks a run enters, and how near it comes to each side of each decision."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from dimopt.check.run.numerics import holds_floats, in_f64
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.ops import AndIOp, OrIOp, XOrIOp
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.interp import Frame, Listener, Tensor
from dimopt.interp.affine import evaluate
from dimopt.ir import (
    I1,
    AffineExpr,
    Block,
    ContainerType,
    DenseArrayAttr,
    DenseAttr,
    IntegerAttr,
    IntegerSet,
    IntegralType,
    LoopLike,
    Numerics,
    Operation,
    OpFoldResult,
    RegionBranch,
    Value,
    element_type,
)
from dimopt.ir.queries import constant_of

Number = int | float
Term = OpFoldResult | Callable[[Frame], Any]
"""A number, a value, or a way to work one out while an op runs."""

BELOW, EQUAL, ABOVE = -1, 0, 1
_ALL_SIDES = (BELOW, EQUAL, ABOVE)
_SIDES_BY_RELATION = {
    "le": (EQUAL, ABOVE),
    "gt": (EQUAL, ABOVE),
    "lt": (BELOW, EQUAL),
    "ge": (BELOW, EQUAL),
}
# Looking at a whole array is costly, so a decision in a loop is watched only so often in a run.
_MOST_LOOKS = 24
_MOST_ELEMENTS = 1 << 16


@dataclass(frozen=True, eq=False)
class Decision:
    """A place where what a program does depends on how two numbers compare."""

    op: Operation
    kind: Literal["comparison", "control flow", "narrowing", "assumption"]
    left: Term
    right: Term
    sides: Sequence[int] = _ALL_SIDES
    """The signs of `left - right` that are worth reaching."""


class Observation(NamedTuple):
    """What one run saw at one decision."""

    sides: frozenset[int]
    left: Number
    right: Number
    """The two numbers where they came closest."""

    @property
    def gap(self) -> Number:
        return self.left - self.right


def is_control_flow(op: Operation) -> bool:
    return isinstance(op, RegionBranch | LoopLike) or len(op.successors) > 1


def decisions_in(ops: Iterable[Operation]) -> dict[Operation, list[Decision]]:
    found = ((op, [*filter(_may_vary, _decisions_of(op))]) for op in ops)
    return {op: decisions for op, decisions in found if decisions}


def _may_vary(decision: Decision) -> bool:
    terms = decision.left, decision.right
    is_constant = (isinstance(t, int) or (isinstance(t, Value) and constant_of(t)) for t in terms)
    return decision.left is not decision.right and not all(is_constant)


def _decisions_of(op: Operation) -> Iterator[Decision]:
    if Numerics.COMPARES in op.numerics:
        sides = _SIDES_BY_RELATION.get(str(getattr(op, "predicate", ""))[-2:], _ALL_SIDES)
        yield from (Decision(op, "comparison", op.operands[0], x, sides) for x in op.operands[1:])
    elif isinstance(op, Cast):
        source, result = element_type(op.source.type), element_type(op.result.type)
        if isinstance(result, IntegralType) and 1 < result.width < min(
            32, getattr(source, "width", 0)
        ):
            for largest in ((1 << result.width - 1) - 1, (1 << result.width) - 1):
                yield Decision(op, "narrowing", op.source, largest, [ABOVE])
    elif isinstance(op, AssumeIntOp):
        for value, column in zip(op.values, zip(*op.rows, strict=True), strict=True):
            if high := max(each[1] or 0 for each in column):
                yield Decision(op, "assumption", value, high, [EQUAL, ABOVE])
            if low := min(each[0] or 0 for each in column):
                yield Decision(op, "assumption", value, low, [BELOW, EQUAL])
    elif isinstance(op, LoopLike):
        for lower, upper, step in op.loop_bounds or ():
            if _may_vary(first_trip := Decision(op, "control flow", upper, lower, [EQUAL, ABOVE])):
                yield first_trip
                yield Decision(op, "control flow", upper, partial(_sum, lower, step), [ABOVE])
    elif is_control_flow(op):
        for attribute in op.attributes.values():
            if isinstance(attribute, IntegerSet):
                for expr, _ in attribute.constraints:
                    yield Decision(op, "control flow", partial(_affine, op, attribute, expr), 0)
            elif op.operands and op.operands[0].type is not I1:
                yield from (
                    Decision(op, "control flow", op.operands[0], n) for n in _cases(attribute)
                )


def _cases(attribute: object) -> Sequence[int]:
    """The values that a switch lists."""
    if isinstance(attribute, DenseAttr):
        scalars = map(attribute.scalar_at, range(attribute.type.element_count or 0))
        return [each.value for each in scalars if isinstance(each, IntegerAttr)]
    return attribute.values if isinstance(attribute, DenseArrayAttr) else ()


def _sum(first: Term, second: Term, frame: Frame) -> Any:
    return _numbers(first, frame) + _numbers(second, frame)


def _affine(op: Operation, set_: IntegerSet, expr: AffineExpr, frame: Frame) -> Any:
    numbers = [_numbers(operand, frame) for operand in op.operands]
    return evaluate(frame, expr, numbers[: set_.dim_count], numbers[set_.dim_count :])


def _numbers(term: Term, frame: Frame) -> Any:
    """A Python number, or an array of them."""
    if not isinstance(term, Value):
        return term if isinstance(term, int) else term(frame)
    contents: Tensor = frame[term]
    data = contents.data
    if data.size == 1:
        return float(data.item()) if holds_floats(data) else int(data.item())
    return data


def observe(decision: Decision, frame: Frame) -> Observation | None:
    left, right = _numbers(decision.left, frame), _numbers(decision.right, frame)
    if not isinstance(left, np.ndarray) and not isinstance(right, np.ndarray):
        if left != left or right != right:  # A NaN is on no side.
            return None
        return Observation(frozenset([(left > right) - (left < right)]), left, right)
    number = float if holds_floats(left) or holds_floats(right) else int
    if (
        np.shape(left) != np.shape(right)
        and isinstance(getattr(decision.left, "type", None), ContainerType)
        and np.ndim(left)
        and np.ndim(right)
    ):
        return None  # The op is misused, and is about to say so.
    lefts, rights = np.broadcast_arrays(left, right)
    stride = lefts.size // _MOST_ELEMENTS + 1
    lefts, rights = (
        in_f64(each.flat[::stride] if stride > 1 else each) for each in (lefts, rights)
    )
    gaps = np.where(lefts == rights, 0, lefts - rights)
    sides = frozenset(side for side in _ALL_SIDES if (np.sign(gaps) == side).any())
    if not sides:
        return None
    at = int(np.nanargmin(np.abs(gaps)))
    return Observation(sides, number(lefts.flat[at]), number(rights.flat[at]))


class RunCoverage(Listener):
    """A listener for one run."""

    tolerates_speculation = True

    def __init__(self, decisions: dict[Operation, list[Decision]]) -> None:
        self._decisions = decisions
        self._looks: dict[Decision, int] = {}
        self.blocks: set[Block] = set()
        self.observations: dict[Decision, Observation] = {}
        self.guards: dict[tuple[Operation, Decision], None] = {}
        """Each branch that ran, with each comparison that settled which way it went."""
        self.opaque_branches: set[Operation] = set()
        """Those that something else has settled, such as a flag among the data."""

    def on_block(self, block: Block, frame: Frame) -> None:
        self.blocks.add(block)

    def on_branch(self, terminator: Operation, successor: Block, frame: Frame) -> None:
        self.before_op(terminator, frame)

    def before_op(self, op: Operation, frame: Frame) -> None:
        for decision in self._decisions.get(op, ()):
            self._look(decision, frame)
        has_choice = op.regions or op.successors
        if has_choice and op.operands and op.operands[0].type is I1 and is_control_flow(op):
            for leaf in _deciding_values(op.operands[0], frame):
                if leaf.op and Numerics.COMPARES in leaf.op.numerics:
                    self.guards.update(((op, x), None) for x in self._decisions.get(leaf.op, ()))
                elif constant_of(leaf) is None:
                    self.opaque_branches.add(op)

    def _look(self, decision: Decision, frame: Frame) -> None:
        left = decision.left
        if frame.lanes is not None or (isinstance(left, Value) and frame[left].shape):
            self._looks[decision] = self._looks.get(decision, 0) + 1
            if self._looks[decision] > _MOST_LOOKS:
                return
        if new := observe(decision, frame):
            old = self.observations.get(decision, new)
            nearest = new if abs(new.gap) < abs(old.gap) else old
            self.observations[decision] = nearest._replace(sides=old.sides | new.sides)


def _deciding_values(condition: Value, frame: Frame) -> Iterator[Value]:
    """The terms of a condition. Of `a && b`, only the first that is false counts, if one is."""
    pending, seen = [condition], {condition}
    while pending:
        op = (value := pending.pop()).op
        if op is None or not isinstance(op, AndIOp | OrIOp | XOrIOp):
            yield value
            continue
        terms = [each for each in op.operands if isinstance(frame.values.get(each), Tensor)]
        if not isinstance(op, XOrIOp):
            absorbing = isinstance(op, OrIOp)
            terms = [each for each in terms if (frame[each].data == absorbing).all()][:1] or terms
        pending += [each for each in terms if each not in seen]
        seen.update(terms)
