"""Simplifies `scf.parallel`."""

from __future__ import annotations

from dimopt.dialects.scf.forall_patterns import trip_count
from dimopt.dialects.scf.parallel import ParallelOp, ReduceOp
from dimopt.dialects.scf.rebuilding import drop_arguments, is_defined_outside, without
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern


@pattern(ParallelOp)
def trivial_parallel(op: ParallelOp, rewriter: Rewriter) -> Outcome:
    """A grid of no points is its initial values, and an axis of one point is its lower bound."""
    counts = [trip_count(bounds) for bounds in op.loop_bounds]
    if 0 in counts:
        return op.inits
    if not (single := [axis for axis, count in enumerate(counts) if count == 1]):
        return Miss("it has no axis of one point")
    body = op.body.entry
    if len(single) == len(counts):
        reduce = body.terminator
        assert isinstance(reduce, ReduceOp)
        rows = zip(reduce.combiners, op.inits, rewriter.inline(body, op.lower_bounds), strict=True)
        return [rewriter.inline(region.entry, pair)[0] for region, *pair in rows]
    for axis in single:
        rewriter.replace_uses(op.induction_vars[axis], op.lower_bounds[axis])
    drop_arguments(rewriter, body, single)
    lists = ("lower_bounds", "upper_bounds", "steps")
    rewriter.update(op, **{name: without(getattr(op, name), single) for name in lists})
    return DONE


@pattern(ParallelOp)
def nested_grids(op: ParallelOp, rewriter: Rewriter) -> Outcome:
    """parallel (i) { parallel (j) { a } } -> parallel (i, j) { a }."""
    body = op.body.entry
    inner = body.first
    if not isinstance(inner, ParallelOp) or inner.next is not body.last:
        return Miss("its body is not just another scf.parallel")
    if op.results or inner.results or not all(is_defined_outside(v, op) for v in inner.operands):
        return Miss("it reduces, or the inner bounds follow the outer counters")
    rewriter.update(
        op,
        lower_bounds=op.lower_bounds + inner.lower_bounds,
        upper_bounds=op.upper_bounds + inner.upper_bounds,
        steps=op.steps + inner.steps,
    )
    counters = [body.add_argument(counter.type) for counter in inner.induction_vars]
    rewriter.at(body, inner).inline(inner.body.entry, counters)
    rewriter.erase(inner)
    return DONE
