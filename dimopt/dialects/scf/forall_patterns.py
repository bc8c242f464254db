"""Simplifies `scf.forall`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.scf.ops import ForallOp
from dimopt.dialects.scf.rebuilding import drop_arguments, with_fewer_results, without
from dimopt.dialects.tensor.ops import InsertSliceOp, ParallelInsertSliceOp
from dimopt.ir import DYNAMIC, OpFoldResult, Value, constant_int, split_mixed
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

Range = tuple[OpFoldResult, ...]
"""A counter's lower bound, upper bound and step."""


def _ranges(op: ForallOp) -> list[Range]:
    return list(zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True))


def _set_ranges(op: ForallOp, ranges: Sequence[Range], rewriter: Rewriter) -> None:
    fields: dict[str, object] = {}
    for part, name in enumerate(("lower_bound", "upper_bound", "step")):
        entries = [each[part] for each in ranges]
        fields[f"static_{name}"], fields[f"dynamic_{name}"] = split_mixed(entries)
    rewriter.update(op, **fields)


def trip_count(bounds: Range) -> int | None:
    match tuple(map(constant_int, bounds)):
        case int(lower), int(upper), int(step) if step > 0:
            return max(0, -((lower - upper) // step))
    return 0 if bounds[0] is bounds[1] else None


def _inserts(op: ForallOp) -> list[ParallelInsertSliceOp] | None:
    """The ops of its terminator, if they are all understood."""
    ops = op.in_parallel.body.entry.ops
    inserts = [each for each in ops if isinstance(each, ParallelInsertSliceOp)]
    return inserts if len(inserts) == len(ops) else None


@pattern(ForallOp)
def constant_forall_bounds(op: ForallOp, rewriter: Rewriter) -> Outcome:
    """forall (%c4) -> forall (4)."""

    def static(bound: OpFoldResult) -> OpFoldResult:
        number = constant_int(bound)
        return bound if number is None or number == DYNAMIC else number

    ranges = [tuple(map(static, bounds)) for bounds in _ranges(op)]
    if ranges == _ranges(op):
        return Miss("no bound is a constant operand")
    _set_ranges(op, ranges, rewriter)
    return DONE


@pattern(ForallOp)
def trivial_forall(op: ForallOp, rewriter: Rewriter) -> Outcome:
    """A grid of no points is its outputs, and an axis of one point is its lower bound."""
    ranges, inserts = _ranges(op), _inserts(op)
    counts = list(map(trip_count, ranges))
    if 0 in counts:
        return op.outputs
    single = [axis for axis, count in enumerate(counts) if count == 1]
    if (op.mapping and op.mapping.items) or inserts is None or (ranges and not single):
        return Miss("it is mapped to processors, or has no axis of one point")
    for axis in single:
        rewriter.replace_uses(op.induction_vars[axis], rewriter.index(ranges[axis][0]))
    drop_arguments(rewriter, op.body.entry, single)
    _set_ranges(op, without(ranges, single), rewriter)
    if op.rank:
        return DONE
    targets = [insert.dest.index for insert in inserts]
    results: list[Value] = list(op.outputs)
    rewriter.inline(op.body.entry, op.outputs)
    for insert, index in zip(inserts, targets, strict=True):
        operands = (insert.source, results[index], *insert.operands[2:])
        types, attributes = [results[index].type], dict(insert.attributes)
        serial = InsertSliceOp(
            operands, types, attributes, (), (), insert.segments, insert.location
        )
        results[index] = rewriter.insert(serial).result
    return results


@pattern(ForallOp)
def constant_counter(op: ForallOp, rewriter: Rewriter) -> Outcome:
    """The counter of an axis of one point is its lower bound, even if the axis must stay."""
    for counter, bounds in zip(op.induction_vars, _ranges(op), strict=True):
        if counter.users and trip_count(bounds) == 1:
            rewriter.replace_uses(counter, rewriter.index(bounds[0]))
            rewriter.listener.changed(op)
            return DONE
    return Miss("no counter that is used has just one value")


@pattern(ForallOp)
def needless_shared_outputs(op: ForallOp, rewriter: Rewriter) -> Outcome:
    """Drops an output that is never written, or whose result is never read."""
    inserts = _inserts(op)
    if inserts is None:
        return Miss("its terminator holds an unknown op")
    written: set[Value] = {insert.dest for insert in inserts}
    needless = {
        result.index: shared
        for result, shared in zip(op.results, op.region_out_args, strict=True)
        if not result.users or shared not in written
    }
    if not needless:
        return Miss("each output is written and read")
    for insert in inserts:
        if insert.dest.index - op.rank in needless:
            rewriter.erase(insert)
    dropped = {index: op.outputs[index] for index in needless}
    for index, shared in needless.items():
        rewriter.replace_uses(shared, dropped[index])
    drop_arguments(rewriter, op.body.entry, dropped, offset=op.rank)
    operands = without(op.operands, dropped, offset=len(op.operands) - len(op.results))
    with_fewer_results(rewriter, op, operands, dropped)
    return DONE
