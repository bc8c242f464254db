"""Facts of counters, of carried values, and under guards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import gcd

from dimopt.analysis.facts import Known, Term, is_tracked, may_stop
from dimopt.analysis.lattice import IntFacts, wrapped
from dimopt.analysis.progression import Progression, between
from dimopt.dialects.scf import ops
from dimopt.dialects.scf.base import CountingLoop
from dimopt.dialects.scf.parallel import ParallelOp
from dimopt.ir import FACTS, Operation, Value, constant_of

Span = tuple[Progression, Progression, Progression]
"""A loop's lower bound, upper bound and step."""


def _counter_values(span: Span) -> Progression | None:
    lower, upper, step = span
    return between(lower.low, upper.high - 1, gcd(lower.step, step.divisor), lower.low)


def _trip_counts(span: Span) -> tuple[int, int]:
    """The least and the most. A step that is not positive is undefined."""
    lower, upper, step = span
    least, most = upper.low - lower.high, upper.high - lower.low
    return max(0, -(-least // max(step.high, 1))), max(0, -(-most // max(step.low, 1)))


def state_counter(
    known: Known, counter: Value, inputs: Sequence[Term], span_of: Callable[..., Span | None]
) -> None:
    """`span_of` takes the facts of `inputs`."""
    width = known[counter].width

    def values(*facts: IntFacts) -> IntFacts | None:
        span = span_of(*facts)
        counts = span and _counter_values(span)
        return counts and wrapped(width, [counts])

    known.derive(counter, inputs, values)


def state_counting_loop(
    op: CountingLoop, known: Known, inputs: Sequence[Term], span_of: Callable[..., Span | None]
) -> None:
    def run() -> None:
        span = span_of(*(known[term] for term in inputs))
        least, most = _trip_counts(span) if span else (0, 0)
        sums = _running_sums(op) if span else {}

        def enter() -> None:
            if is_tracked(op.induction_var.type):
                state_counter(known, op.induction_var, inputs, span_of)
            for position, terms in sums.items():
                known.derive(op.iter_args[position], terms, partial(_accumulated, 0, most - 1))

        known.counted_loop(op.initial_values, op.iter_args, enter, runs=least > 0)
        for position, terms in sums.items():
            known.derive(op.results[position], terms, partial(_accumulated, least, most))

    known.later(run)


def _running_sums(op: CountingLoop) -> dict[int, tuple[Value, Value]]:
    """The start and the increment of each carried integer that grows by a fixed amount."""
    sums = {}
    for position, (carried, end) in enumerate(zip(op.iter_args, op.yielded_values, strict=True)):
        add = end.op
        if add and add.name == "arith.addi" and carried in add.operands and is_tracked(end.type):
            increment = add.operands[add.operands[0] is carried]
            holder = increment.block.owner
            if constant_of(increment) or not op.contains(holder):
                sums[position] = op.initial_values[position], increment
    return sums


def _accumulated(least: int, most: int, start: IntFacts, increment: IntFacts) -> IntFacts | None:
    trips = between(least, most)
    return trips and wrapped(start.width, [start.signed.plus(trips.times(increment.signed))])


def _signed_span(lower: IntFacts, upper: IntFacts, step: IntFacts) -> Span:
    return lower.signed, upper.signed, step.signed


def _unsigned_span(lower: IntFacts, upper: IntFacts, step: IntFacts) -> Span:
    return lower.unsigned, upper.unsigned, step.unsigned


@FACTS.model(ops.ForOp)
def counting_loop(op: ops.ForOp, known: Known) -> None:
    span_of = _unsigned_span if op.unsigned_cmp else _signed_span
    state_counting_loop(op, known, (op.lower_bound, op.upper_bound, op.step), span_of)


@FACTS.model(ops.ForallOp)
def parallel_loop(op: ops.ForallOp, known: Known) -> None:
    def enter() -> None:
        known.forwards(op.outputs, op.region_out_args)
        spans = zip(op.lower_bounds, op.upper_bounds, op.steps, strict=True)
        for counter, span in zip(op.induction_vars, spans, strict=True):
            state_counter(known, counter, span, _signed_span)

    known.forwards(op.outputs, op.results)
    known.inside(op.body, enter)


@FACTS.model(ops.IfOp)
def conditional(op: ops.IfOp, known: Known) -> None:
    known.later(
        lambda: known.one_of(
            (region, partial(known.holds, op.condition, truth), known.may_be(op.condition, truth))
            for region, truth in ((op.then_region, True), (op.else_region, False))
        )
    )


@FACTS.model(ops.IndexSwitchOp)
def switch(op: ops.IndexSwitchOp, known: Known) -> None:
    def run() -> None:
        facts = known[op.arg]
        cases = [
            (region, partial(known.equal, op.arg, case), facts.contains(case))
            for case, region in zip(op.cases, op.case_regions, strict=True)
        ]
        known.one_of([*cases, (op.default_region, lambda: None, facts.constant not in op.cases)])

    known.later(run)


@FACTS.model(ops.ExecuteRegionOp)
def run_once(op: Operation, known: Known) -> None:
    known.later(lambda: known.one_of([(op.regions[0], lambda: None, True)]))


@FACTS.model(ops.WhileOp)
@may_stop
def guarded_loop(op: ops.WhileOp, known: Known) -> None:
    test = op.condition_op
    known.later(lambda: known.while_loop(op.inits, test.condition, test.args))


@FACTS.model(ParallelOp)
def reducing_loop(op: ParallelOp, known: Known) -> None:
    def enter() -> None:
        for counter, span in zip(op.induction_vars, op.loop_bounds, strict=True):
            state_counter(known, counter, span, _signed_span)

    known.inside(op.body, enter)
