"""Puts a plan into words, for `--explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.facts import Facts, is_tracked
from dimopt.analysis.facts.modules import unit_of
from dimopt.analysis.lattice import MAX_SIZE
from dimopt.dialects.tensor.sized import Axis, shape_of
from dimopt.dialects.tensor.tracing import trace_size
from dimopt.ir import FunctionLike, Location, Operation, ShapedType, Value
from dimopt.transforms.blocking.plan import CONSTANT_SIZE, Plan, Verdict


class Remark(NamedTuple):
    location: Location
    message: str
    details: dict[str, object]


def describe(plan: Plan) -> Iterator[Remark]:
    """A remark for each class of axes, and one for each op that stood in the way."""
    for verdicts in plan.classes:
        alike: dict[tuple[int, int, str], list[Verdict]] = {}
        for verdict in verdicts:
            why = verdict.reason if verdict.divisor > 1 else ""
            why = "" if why == CONSTANT_SIZE else why
            reason = f"'{verdict.group.op.name}' is in the way: {why}" if why else ""
            alike.setdefault((verdict.divisor, verdict.factor, reason), []).append(verdict)
        for (_, _, reason), members in alike.items():
            yield _remark(plan.facts, members, reason)


def _remark(facts: Facts, members: Sequence[Verdict], reason: str) -> Remark:
    group, divisor, factor, _ = members[0]
    dynamic = [(value, axis) for value, axis in group.axes if shape_of(value.type)[axis] is None]
    operands = [(value, axis) for value, axis in dynamic if value.op is not group.op] or dynamic
    value, axis = max(operands, key=lambda each: facts.at(group.op, *each).divisor)
    known = facts.at(group.op, value, axis)
    origin = facts.origin(group.op, value, axis) if divisor > 1 else None
    ops = len({member.group.op for member in members})
    subject = f"axis {axis} of '{value.type}', in {ops} op{'s' * (ops > 1)},"
    most = "inf" if known.smax > MAX_SIZE // 2 else known.smax
    size, source = f"is in [{known.smin}, {most}]", f" (from line {origin.line})" if origin else ""
    if known.constant is not None:
        size, reason = f"is always {known.constant}{source}", "it needs a static type, not blocks"
    elif divisor > 1:
        size += f" and a multiple of {divisor}{source}"
    if factor == 1 and not reason:
        reason = _why_whole(facts, group.op, divisor, value, axis)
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
    return Remark(group.op.location, f"{subject} {size}: {outcome}", details)


def _why_whole(facts: Facts, op: Operation, divisor: int, value: Value, axis: int) -> str:
    if divisor > 1:
        return "no divisor fits within 'max-factor'"
    if options := _as_argument(facts, op, (value, axis)):
        return f"no divisor is known; state one with --assume-dims='{options} multiple-of=N'"
    origin = trace_size(value, axis)
    source = origin[0] if isinstance(origin, tuple) else origin
    source = value if isinstance(source, int) else source
    return (
        f"no divisor is known of the size from '{source.owner.name}' on line "
        f"{source.location.line}; state one there with util.assume.int, or for an argument with "
        "--assume-dims"
    )


def _as_argument(facts: Facts, op: Operation, size: Axis) -> str:
    """The options by which `assume-dims` names this size, if the function is given it."""
    function = unit_of(op)
    if not isinstance(function, FunctionLike):
        return ""
    for argument in function.code.entry.arguments:
        options = f"function={function.symbol} argument={argument.index}"
        if is_tracked(argument.type) and facts.are_equal(op, size, argument):
            return options
        imports = [user.results[0] for user in argument.users if user.name == "hal.tensor.import"]
        for holder in imports or [argument]:
            for axis in holder.type.dynamic_axes if isinstance(holder.type, ShapedType) else ():
                if facts.are_equal(op, size, (holder, axis)):
                    return f"{options} axis={axis}"
    return ""
