"""Puts a plan into words, for `--explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.analysis.facts.modules import unit_of
from dimopt.analysis.lattice import MAX_SIZE
from dimopt.analysis.shapes import Shapes, Size
from dimopt.analysis.shapes.names import ModuleShapes, function_option
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.ir import Axis, Location
from dimopt.transforms.blocking.plan import CONSTANT_SIZE, Plan, Verdict

_UNUSED_ASSUMPTION = (
    "this assumption states nothing, as its result is unused; "
    "use the result as a size, or in a flow.tensor.tie_shape"
)


class Remark(NamedTuple):
    location: Location
    message: str
    details: dict[str, object]


class _Outcome(NamedTuple):
    """The loops that have the same one share a remark."""

    size: Size
    divisor: int
    factor: int
    reason: str


def describe(plan: Plan, names: ModuleShapes) -> Iterator[Remark]:
    """One remark for each size, and one more for each kind of op that stood in its way."""
    verdicts = [verdict for each in plan.classes for verdict in each]
    shapes = names.around(verdicts[0].group.op) if verdicts else None
    if shapes is None:
        return
    alike: dict[_Outcome, list[Verdict]] = {}
    for verdict in verdicts:
        value, axis = _example(plan.facts, verdict)
        why = verdict.reason if verdict.divisor > 1 and verdict.reason != CONSTANT_SIZE else ""
        reason = f"'{verdict.group.op.name}' is in the way: {why}" if why else ""
        outcome = _Outcome(shapes.shape(value)[axis], verdict.divisor, verdict.factor, reason)
        alike.setdefault(outcome, []).append(verdict)
    advisor = _Advisor(shapes, [outcome.size for outcome in alike if outcome.divisor == 1])
    for outcome, members in alike.items():
        yield _remark(plan.facts, outcome, members, advisor)
    for assumption in unit_of(verdicts[0].group.op).find(AssumeIntOp):
        if not assumption.is_used:
            yield Remark(assumption.location, _UNUSED_ASSUMPTION, {})


def _example(facts: Facts, verdict: Verdict) -> Axis:
    """The axis of an operand that the divisor is best seen on."""
    group = verdict.group
    dynamic = [(value, axis) for value, axis in group.axes if shape_of(value.type)[axis] is None]
    operands = [(value, axis) for value, axis in dynamic if value.op is not group.op] or dynamic
    return max(operands, key=lambda each: facts.at(group.op, *each).divisor)


def _remark(
    facts: Facts, outcome: _Outcome, members: Sequence[Verdict], advisor: _Advisor
) -> Remark:
    size, divisor, factor, reason = outcome
    op, (value, axis) = members[0].group.op, _example(facts, members[0])
    known = facts.at(op, value, axis)
    origin = facts.origin(op, value, axis) if divisor > 1 else None
    source = f" (from line {origin.line})" if origin else ""
    constant = size.constant if known.constant is None else known.constant
    subject = f"axis {axis} of '{value.type}'"
    if constant is not None:
        claim = f"is always {constant}{source}"
        reason = reason or ("it needs a static type, not blocks" if factor == 1 else "")
    else:
        subject = f"{size} ({subject})"
        claim = f"is in [{known.smin}, {'inf' if known.smax > MAX_SIZE // 2 else known.smax}]"
        claim += f" and a multiple of {divisor}{source}" if divisor > 1 else ""
    if factor == 1 and not reason:
        no_room = "no divisor fits within 'max-factor'"
        reason = no_room if divisor > 1 else advisor.why_whole(size, known.smax)
    ops = len({member.group.op for member in members})
    details: dict[str, object] = {
        "size": str(size),
        "axis": axis,
        "type": str(value.type),
        "ops": ops,
        "min": known.smin,
        "max": known.smax,
        "divisor": divisor,
        "divisor_line": origin.line if origin else None,
        "factor": factor,
        "reason": reason or None,
    }
    result = f"left whole, as {reason}" if reason else f"blocked by {factor}"
    message = f"{subject}, in {ops} op{'s' * (ops > 1)}, {claim}: {result}"
    return Remark(op.location, message, details)


class _Advisor:
    """Says how to get a divisor: once for each dim, and only where one could help."""

    def __init__(self, shapes: Shapes, undivided: Sequence[Size]) -> None:
        self._shapes = shapes
        self._with_own_remark = {size.name for size in undivided}
        self._advised: set[str] = set()

    def why_whole(self, size: Size, most: int) -> str:
        shapes = self._shapes
        if most < 2:
            return "it is too small to split"
        if size.name in shapes.data_dims:
            owner = shapes.data_dims[size.name][0].owner
            return (
                f"no divisor is known of this size from '{owner.name}' on line "
                f"{owner.location.line}; state one there with util.assume.int"
            )
        # A divisor of a dim is one of the size only if the dim is a factor of it.
        factors = [
            dim.name
            for dim in shapes.dims
            if size.divide_exactly(dim.size) is not None and dim.values.high > 1
        ]
        if not factors:
            return "no divisor is known"
        reason = "no divisor is known" + ("" if size.name else f" of {' or '.join(factors)}")
        is_said_elsewhere = not size.name and self._with_own_remark.intersection(factors)
        if is_said_elsewhere or self._advised.intersection(factors):
            return reason
        self._advised.add(name := factors[-1])
        options = f"{function_option(shapes.function)} dim={name} multiple-of=N".strip()
        return f"{reason}; state one with --assume-dims='{options}'"
