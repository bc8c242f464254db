"""Puts a plan into words, for `--explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.tracing import trace_size
from dimopt.ir import FunctionLike, Location, Value
from dimopt.transforms.blocking.plan import Plan, Verdict


class Remark(NamedTuple):
    location: Location
    message: str
    details: dict[str, object]


def describe(plan: Plan) -> Iterator[Remark]:
    """A remark for each class of axes, and one for each op that stood in the way."""
    for verdicts in plan.classes:
        alike: dict[tuple[int, int, str], list[Verdict]] = {}
        for verdict in verdicts:
            obstacle = verdict.obstacle if verdict.divisor > 1 else ""
            reason = f"'{verdict.lane.op.name}' is in the way: {obstacle}" if obstacle else ""
            alike.setdefault((verdict.divisor, verdict.factor, reason), []).append(verdict)
        for (_, _, reason), members in alike.items():
            yield _remark(plan.facts, members, reason)


def _remark(facts: Facts, members: Sequence[Verdict], reason: str) -> Remark:
    lane, divisor, factor, _ = members[0]
    dynamic = [(value, axis) for value, axis in lane.axes if shape_of(value.type)[axis] is None]
    operands = [(value, axis) for value, axis in dynamic if value.op is not lane.op] or dynamic
    value, axis = max(operands, key=lambda each: facts.at(lane.op, *each).divisor)
    known = facts.at(lane.op, value, axis)
    origin = facts.origin(lane.op, value, axis) if divisor > 1 else None
    ops = len({member.lane.op for member in members})
    subject = f"axis {axis} of '{value.type}', in {ops} op{'s' * (ops > 1)},"
    size = f"is in [{known.smin}, {known.smax if known.smax < 2**63 - 1 else 'inf'}]"
    if divisor > 1:
        size += f" and a multiple of {divisor}{f' (from line {origin.line})' if origin else ''}"
    if factor == 1 and not reason:
        reason = _why_whole(divisor, value, axis)
    outcome = f"left whole, as {reason}" if reason else f"blocked by {factor}"
    details: dict[str, object] = {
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
    return Remark(lane.op.location, f"{subject} {size}: {outcome}", details)


def _why_whole(divisor: int, value: Value, axis: int) -> str:
    if divisor == 0:
        return "it is always 0"
    if divisor > 1:
        return "no divisor fits within 'max-factor'"
    origin = trace_size(value, axis)
    source = origin[0] if isinstance(origin, tuple) else origin
    if isinstance(source, int):
        return f"it is always {source}"
    holder = source.owner
    if (
        isinstance(origin, tuple)
        and isinstance(holder, FunctionLike)
        and source.block is holder.code.entry
    ):
        options = f"function={holder.symbol} argument={source.index} axis={origin[1]} multiple-of=N"
        return f"no divisor is known; state one with --assume-dims='{options}'"
    return (
        f"no divisor is known of the size from '{holder.name}' on line {source.location.line}; "
        "state one there with util.assume.int, or for an argument with --assume-dims"
    )
