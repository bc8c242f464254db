"""The rewrites that value bounds justify. All are planned before any is made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from dimopt.analysis.bounds import Constraints, ValueBounds
from dimopt.analysis.bounds.backoff import Backoff
from dimopt.dialects.affine.build import emit
from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.ops import AffineIfOp, AffineMaxOp, AffineMinOp, MapOp
from dimopt.dialects.arith import ops as arith
from dimopt.dialects.cf.ops import AssertOp, CondBranchOp
from dimopt.dialects.scf.ops import IfOp
from dimopt.dialects.tensor.filled import PadOp
from dimopt.dialects.tensor.ops import CastOp, ConcatOp
from dimopt.dialects.tensor.sized import DimLike
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import I1, IntegralType, Operation, ShapedResults, ShapedType, Value, constant_int
from dimopt.ir.linear import Interval, Linear
from dimopt.rewrite import Rewriter

_EXTREMA = (arith.MinSIOp, arith.MaxSIOp, arith.MinUIOp, arith.MaxUIOp)
_GUARDS = (IfOp, AssertOp, CondBranchOp, arith.SelectOp)


class Decision(NamedTuple):
    """What was found out about an op, and the rewrite that follows, if any."""

    op: Operation
    kind: str
    reason: str
    rewrite: Callable[[Rewriter], object] | None = None


def plan(
    bounds: ValueBounds, backoff: Backoff, function: Operation, *, explains: bool
) -> Iterator[Decision]:
    """The decisions in the order of the text. With `explains`, reasons for misses say more."""
    constants: set[Value] = set()
    for op in function.walk():
        if isinstance(op, _GUARDS) and op.operands[0] in constants:
            continue
        if decide := _decider(op, explains):
            if backoff.skips(op):
                yield Decision(op, "skipped", "kept, as nothing was found for many similar ops")
                continue
            decisions = decide(bounds.at(op))
            found = any(decision.rewrite for decision in decisions)
            backoff.record(found=found)
            if found and isinstance(op, arith.CmpIOp):
                constants.add(op.result)
            yield from decisions


def _decider(op: Operation, explains: bool) -> Callable[[Constraints], list[Decision]] | None:
    """What asks the questions about the op, if there are any."""
    if isinstance(op, AffineMinOp | AffineMaxOp):
        return lambda known: [_affine_extremum(op, known)]
    if isinstance(op, _EXTREMA) and isinstance(op.result.type, IntegralType):
        return lambda known: [_arith_extremum(op, known)]
    if isinstance(op, arith.CmpIOp) and op.result.type is I1:
        return lambda known: [_comparison(op, known, explains)]
    if isinstance(op, _GUARDS):
        is_open = op.operands[0].type is I1 and constant_int(op.operands[0]) is None
        return (lambda known: [_guard(op, known)]) if is_open else None
    if isinstance(op, AffineIfOp):
        return lambda known: [_affine_guard(op, known)]
    if isinstance(op, DimLike | PadOp | ConcatOp) or (
        isinstance(op, SliceOp | ShapedResults) and _size_operands(op)
    ):
        return lambda known: [*_sizes(op, known)]
    return None


def _needed_arms(known: Constraints, arms: Sequence[Linear], *, is_minimum: bool) -> list[int]:
    """An arm can go if it is never strictly ahead of all that remain. Constants go last."""
    kept = [*range(len(arms))]
    for position in sorted(kept, key=lambda each: (arms[each].number is not None, -each)):
        arm, others = arms[position], [arms[each] for each in kept if each != position]
        if others and known.is_impossible(*(arm < o if is_minimum else arm > o for o in others)):
            kept.remove(position)
    return kept


def _affine_extremum(op: MapOp, known: Constraints) -> Decision:
    arms = known.apply(op.map, op.operands)
    kept = _needed_arms(known, arms, is_minimum=isinstance(op, AffineMinOp))
    exprs = tuple(op.map.results[position] for position in kept)
    extreme = "least" if isinstance(op, AffineMinOp) else "greatest"
    if len(kept) == len(arms):
        return Decision(op, "arm", f"kept, as any arm may be the {extreme}")

    def rewrite(rewriter: Rewriter) -> None:
        applied = Applied.of(op.map, op.operands)._replace(exprs=exprs)
        rewriter.replace(op, [rewriter.index(emit(rewriter, type(op), applied))])

    listed = " or ".join(f"'{expr}'" for expr in exprs)
    return Decision(op, "arm", f"the {extreme} arm is always {listed}", rewrite)


def _arith_extremum(op: Operation, known: Constraints) -> Decision:
    read = known.unsigned if isinstance(op, arith.MinUIOp | arith.MaxUIOp) else known.__getitem__
    is_minimum = isinstance(op, arith.MinSIOp | arith.MinUIOp)
    winner, *others = _needed_arms(known, [*map(read, op.operands)], is_minimum=is_minimum)
    extreme = "lesser" if is_minimum else "greater"
    if others:
        return Decision(op, "arm", f"kept, as either operand may be the {extreme}")
    reason = f"the {('first', 'second')[winner]} operand is always the {extreme}"
    return Decision(op, "arm", reason, lambda rewriter: rewriter.replace(op, [op.operands[winner]]))


def _format(interval: Interval) -> str:
    low, high = ("" if end is None or abs(end) >> 62 else end for end in interval)
    return "unbounded" if low == high == "" else f"in {low}..{high}"


def _comparison(op: arith.CmpIOp, known: Constraints, explains: bool) -> Decision:
    truth = known.truth_of(op.result)
    if truth is None:
        gap = known.interval(known[op.lhs] - known[op.rhs]) if explains else Interval()
        return Decision(op, "comparison", f"kept, as the operands' difference is {_format(gap)}")
    reason = f"the comparison is always {str(truth).lower()}"
    return Decision(op, "comparison", reason, partial(_replace_result, op, truth))


def _replace_result(op: Operation, number: int, rewriter: Rewriter) -> None:
    rewriter.replace(op, [rewriter.constant(number, op.results[0].type)])


def _replace_operands(op: Operation, positions: list[int], number: int, rewriter: Rewriter) -> None:
    for position in positions:
        rewriter.set_operand(op, position, rewriter.constant(number, op.operands[position].type))


def _condition(
    op: Operation, truth: bool | None, rewrite: Callable[[Rewriter], object]
) -> Decision:
    if truth is None:
        return Decision(op, "guard", "kept, as the condition may go either way")
    return Decision(op, "guard", f"the condition is always {str(truth).lower()} here", rewrite)


def _guard(op: Operation, known: Constraints) -> Decision:
    truth = known.truth_of(op.operands[0])
    return _condition(op, truth, partial(_replace_operands, op, [0], bool(truth)))


def _affine_guard(op: AffineIfOp, known: Constraints) -> Decision:
    truth = known.decide(*known.members(op.condition, op.operands))

    def rewrite(rewriter: Rewriter) -> None:
        arm = op.then_region if truth else op.else_region
        rewriter.replace(op, rewriter.inline(arm.entry) if arm.blocks else ())

    return _condition(op, truth, rewrite)


def _size_operands(op: Operation) -> Sequence[Value]:
    if isinstance(op, SliceOp):
        return op.sizes
    if isinstance(op, PadOp):
        return (*op.low, *op.high)
    assert isinstance(op, ShapedResults)
    sizes = (
        op.size_of(result, axis)
        for result in op.results
        if isinstance(result.type, ShapedType)
        for axis in result.type.dynamic_axes
    )
    return [size for size in sizes if isinstance(size, Value)]


def _static(known: Constraints, size: Linear) -> int | None:
    """The one value that a size which is not written as a constant can have."""
    number = known.interval(size).number if size.number is None else None
    return number if number is not None and 0 <= number < 1 << 63 else None


def _sizes(op: Operation, known: Constraints) -> Iterator[Decision]:
    if isinstance(op, DimLike):
        if (size := _static(known, known[op.result])) is not None:
            reason = f"the size is always {size}"
            yield Decision(op, "size", reason, partial(_replace_result, op, size))
        return
    for operand in dict.fromkeys(_size_operands(op)):
        positions = [position for position, each in enumerate(op.operands) if each is operand]
        if positions and (size := _static(known, known[operand])) is not None:
            reason = f"operand #{positions[0]} is always {size}"
            yield Decision(op, "size", reason, partial(_replace_operands, op, positions, size))
    if isinstance(op, PadOp | ConcatOp):
        # Their operands may vary while the sum does not, and their type is free to say so.
        for axis in op.result.type.dynamic_axes:
            if (size := _static(known, known.axis(op.result, axis))) is not None:
                reason = f"axis {axis} of the result is always {size}"
                yield Decision(op, "size", reason, partial(_refine_result, op, axis, size))


def _refine_result(op: PadOp | ConcatOp, axis: int, size: int, rewriter: Rewriter) -> None:
    result, loose = op.result, op.result.type
    cast = rewriter.at(op.block, op.next).insert(CastOp.create(source=result, dest=loose))
    rewriter.replace_uses(result, cast.dest, lambda user: user is not cast)
    rewriter.set_type(
        result, loose.with_shape((*loose.shape[:axis], size, *loose.shape[axis + 1 :]))
    )
