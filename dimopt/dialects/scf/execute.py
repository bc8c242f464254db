"""Structured control flow at run time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dimopt.dialects.scf import ops
from dimopt.dialects.scf.base import CountingLoop
from dimopt.dialects.scf.parallel import ParallelOp
from dimopt.interp import Array, Frame, Tensor, Trap, dtype_of
from dimopt.interp.dtypes import wrap
from dimopt.interp.errors import Divergence
from dimopt.interp.nest import points
from dimopt.interp.parallel import run_parallel
from dimopt.interp.plans import holds_vectors, lanewise, step_of
from dimopt.interp.poison import Poison
from dimopt.interp.tensors import choose, index_scalar
from dimopt.ir import EXECUTE, FloatType, IntegralType, Operation, Region


def counted(frame: Frame, lower: int, upper: int, step: int) -> range:
    if step <= 0:
        raise Trap(f"needs a positive step, but it is {step}")
    frame.budget.foresee(-((lower - upper) // step))
    return range(lower, upper, step)


def _counters(values: range, type_: IntegralType) -> Iterator[Tensor]:
    dtype = dtype_of(type_)
    if dtype.kind == "i" and values.stop <= 1 << type_.width >> 1:
        return (Tensor(np.array(value, dtype)) for value in values)
    return (Tensor(wrap(value, type_)) for value in values)


def run_loop(op: CountingLoop, frame: Frame, values: range) -> list[Any]:
    block, carried, type_ = op.body_block, frame.all(op.initial_values), op.induction_var.type
    assert isinstance(type_, IntegralType)
    for counter in _counters(values, type_):
        carried = frame.run_block(block, [counter, *carried])
    return carried


@EXECUTE.model(ops.ForOp)
@lanewise
@holds_vectors
def for_loop(op: ops.ForOp, frame: Frame) -> list[Any]:
    type_ = op.induction_var.type
    assert isinstance(type_, IntegralType)
    read = type_.unsigned if op.unsigned_cmp else type_.signed
    bounds = [read(frame.integer(each, "a bound")) for each in op.operands[:3]]
    return run_loop(op, frame, counted(frame, *bounds))


def run_conditional(op: Operation, frame: Frame, condition: Array) -> list[Any]:
    """Runs the first region where `condition` holds, and the second, if any, elsewhere."""
    is_taken = bool(condition.all())
    if is_taken or not condition.any():
        region = op.regions[not is_taken]
        return frame.run_region(region) if region.blocks else []
    if not all(isinstance(type_, IntegralType | FloatType) for type_ in op.result_types):
        raise Divergence
    assert frame.lanes is not None
    sides = [
        _run_in_lanes(region, frame, reached)
        for region, lanes in zip(op.regions, (condition, ~condition), strict=True)
        if region.blocks and (reached := frame.lanes & lanes).any()
    ]
    pairs = zip(sides[0], sides[-1], strict=True) if sides else ()
    return [
        a if type(a) is Poison else b if type(b) is Poison else choose(Tensor(condition), a, b)
        for a, b in pairs
    ]


def _run_in_lanes(region: Region, frame: Frame, lanes: Array) -> list[Any]:
    """What the region yields in some of the frame's lanes."""
    with frame.iterating(frame.counters, lanes):
        yielded = frame.run_region(region)
    return [
        Poison(each.trap_in(lanes), frame.lanes) if type(each) is Poison else each
        for each in yielded
    ]


@EXECUTE.model(ops.IfOp)
@lanewise
@holds_vectors
def conditional(op: ops.IfOp, frame: Frame) -> list[Any]:
    return run_conditional(op, frame, frame.defined(frame[op.condition], "a condition"))


@EXECUTE.model(ops.WhileOp)
@lanewise
@holds_vectors
def while_loop(op: ops.WhileOp, frame: Frame) -> list[Any]:
    before, after, condition = op.before.entry, op.after.entry, op.condition_op.condition
    carried, overhead = frame.all(op.inits), frame.budget.overhead
    while True:
        frame.budget.spend_overhead(overhead)
        carried = frame.run_block(before, carried)[1:]
        if not frame.integer(condition, "a condition"):
            return carried
        carried = frame.run_block(after, carried)


@EXECUTE.model(ops.ExecuteRegionOp)
@lanewise
@holds_vectors
def execute_region(op: ops.ExecuteRegionOp, frame: Frame) -> list[Any]:
    return frame.run_region(op.body)


@EXECUTE.model(ops.IndexSwitchOp)
@lanewise
@holds_vectors
def index_switch(op: ops.IndexSwitchOp, frame: Frame) -> list[Any]:
    regions = dict(zip(op.cases, op.case_regions, strict=True))
    return frame.run_region(regions.get(frame.integer(op.arg, "a case"), op.default_region))


@EXECUTE.model(ops.ForallOp)
def forall(op: ops.ForallOp, frame: Frame) -> list[Any]:
    """Each iteration reads the outputs as they first were; the insertions then go in together."""
    bounds = map(frame.integers, (op.lower_bounds, op.upper_bounds, op.steps))
    ranges = [counted(frame, *each) for each in zip(*bounds, strict=True)]
    shared: Sequence[Tensor] = frame.all(op.outputs)
    results = list(shared)
    insertions = [step_of(insertion) for insertion in op.in_parallel.body.entry.ops]
    for point in points(frame.in_any_order(ranges)):
        frame.run_region(op.body, [*map(index_scalar, point), *shared])
        frame.values.update(zip(op.region_out_args, results, strict=True))
        frame.run_steps(insertions)
        results = frame.all(op.region_out_args)
    return results


@EXECUTE.model(ParallelOp)
def parallel(op: ParallelOp, frame: Frame) -> list[Any]:
    """The iterations run, and their values are reduced, in row-major order."""
    ranges = [counted(frame, *frame.integers(bounds)) for bounds in op.loop_bounds]
    if not op.results:
        run_parallel(frame, op, ranges)
        return []
    totals, combiners = frame.all(op.inits), op.body.entry.terminator.regions
    for point in points(frame.in_any_order(ranges)):
        terms = frame.run_region(op.body, [*map(index_scalar, point)])
        triples = zip(combiners, totals, terms, strict=True)
        totals = [frame.run_region(region, pair)[0] for region, *pair in triples]
    return totals
