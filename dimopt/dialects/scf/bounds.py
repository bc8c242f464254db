"""Linear relations for loop counters, carried values, and the arms of conditionals."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_entry
from dimopt.analysis.bounds.control import CountedLoop, change_per_iteration, merge
from dimopt.dialects.scf.ops import (
    ExecuteRegionOp,
    ForallOp,
    ForOp,
    IfOp,
    IndexSwitchOp,
    WhileOp,
)
from dimopt.dialects.scf.parallel import ParallelOp
from dimopt.ir import Block, LoopLike, Operation
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(ForOp)
def loop_value(op: ForOp, it: Quantity, known: Constraints) -> None:
    lower, upper, step = known[op.lower_bound], known[op.upper_bound], known[op.step]
    if not op.unsigned_cmp or known.proves(lower >= 0, upper >= 0, step >= 0):
        CountedLoop(known, lower, upper, step).carry(op.body_block, op.initial_values)


@on_entry(ForOp)
def inside_loop(op: ForOp, block: Block, known: Constraints) -> None:
    known.mention(known[op.induction_var])


@BOUNDS.model(ForallOp)
def parallel_loop_value(op: ForallOp, it: Quantity, known: Constraints) -> None:
    """Each output keeps its shape, as iterations only write parts of it."""
    position = it.value.index
    if it.axis is not None:
        known.define(known.like(op.outputs[position if it.value.op else position - op.rank]))
    else:
        limits = (known[each[position]] for each in (op.lower_bounds, op.upper_bounds, op.steps))
        CountedLoop(known, *limits).count(it.value)


@BOUNDS.model(ParallelOp)
def parallel_counter(op: ParallelOp, it: Quantity, known: Constraints) -> None:
    if it.value.op is None:
        limits = (known[each] for each in op.loop_bounds[it.value.index])
        CountedLoop(known, *limits).count(it.value)


@on_entry(ForallOp, ParallelOp)
def inside_parallel_loop(op: LoopLike, block: Block, known: Constraints) -> None:
    known.mention(*(known[counter] for counter in op.induction_vars))


@BOUNDS.model(WhileOp)
def while_value(op: WhileOp, it: Quantity, known: Constraints) -> None:
    value, test = it.value, op.condition_op
    if value.op or value.block is op.after.entry:
        known.define(known.like(test.args[value.index]))
        known.add(known.holds(test.condition, value.op is None))
        return
    start = known.like(op.inits[value.index])
    change = change_per_iteration(known, op.after.entry, value.index, value, start)
    if change.number == 0:
        known.define(start)
    elif change.low is not None and change.low >= 0:
        known.add(known.this >= start)
    elif change.high is not None and change.high <= 0:
        known.add(known.this <= start)


@on_entry(WhileOp)
def inside_while(op: WhileOp, block: Block, known: Constraints) -> None:
    if block.parent is op.after:
        known.add(known.holds(op.condition_op.condition))


@BOUNDS.model(IfOp, IndexSwitchOp, ExecuteRegionOp)
def yielded_result(op: Operation, it: Quantity, known: Constraints) -> None:
    if it.value.op and all(len(region.blocks) == 1 for region in op.regions):
        merge(known, op.regions)


@on_entry(IfOp)
def inside_arm(op: IfOp, block: Block, known: Constraints) -> None:
    known.add(known.holds(op.condition, block.parent is op.then_region))


@on_entry(IndexSwitchOp)
def inside_case(op: IndexSwitchOp, block: Block, known: Constraints) -> None:
    for number, region in zip(op.cases, op.case_regions, strict=True):
        if block.parent is region:
            known.add(known[op.arg].equals(number))
        elif block.parent is op.default_region:
            known.deny(known[op.arg].equals(number))
