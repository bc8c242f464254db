"""Facts of affine maps, loops, guards and index bases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from dimopt.analysis.facts import Known, is_tracked, never_misused
from dimopt.analysis.facts.expressions import Inputs
from dimopt.analysis.facts.residues import Residues
from dimopt.analysis.facts.rules import Forward
from dimopt.analysis.facts.sizes import as_index
from dimopt.analysis.lattice import INDEX_WIDTH, MAX_SIZE, IntFacts, wrapped
from dimopt.analysis.progression import Progression, exactly
from dimopt.dialects.affine import ops
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.dialects.scf.facts import Span, state_counter, state_counting_loop
from dimopt.ir import FACTS, AffineMap

Combine = Callable[[Progression, Progression], Progression]


def _extreme(map_: AffineMap, pick: Combine, facts: Sequence[IntFacts]) -> Progression | None:
    inputs = Inputs(map_.dim_count, facts)
    results = [values for expr in map_.results if (values := inputs.evaluate(expr))]
    return reduce(pick, results) if results and len(results) == len(map_.results) else None


@FACTS.model(ops.AffineMinOp, ops.AffineMaxOp)
@never_misused
def extreme(op: ops.MapOp, known: Known) -> None:
    map_ = op.map
    pick = Progression.minimum if isinstance(op, ops.AffineMinOp) else Progression.maximum
    known.derive(op.result, op.operands, lambda *facts: as_index(_extreme(map_, pick, facts)))


@FACTS.model(ops.AffineApplyOp)
@never_misused
def apply(op: ops.AffineApplyOp, known: Known) -> None:
    expr, dim_count, operands = op.map.results[0], op.map.dim_count, op.operands

    def backward(result: IntFacts, *facts: IntFacts) -> list[IntFacts | None]:
        inputs = Inputs(dim_count, facts)
        inputs.require(expr, result.signed)
        return [*map(as_index, inputs.values)]

    def forward(*facts: IntFacts) -> IntFacts | None:
        return as_index(Inputs(dim_count, facts).evaluate(expr))

    rule: Forward = forward
    if operands:
        residues = Residues(known, operands)
        inputs = Inputs(dim_count, [known[operand] for operand in operands])
        residue = inputs.residue(expr, lambda at: residues[operands[at]])
        rule = residues.record(op.result, residue, rule)
    known.derive(op.result, operands, rule, backward)


def _span(lower_map: AffineMap, upper_map: AffineMap, step: int, *facts: IntFacts) -> Span | None:
    lower = _extreme(lower_map, Progression.maximum, facts[: lower_map.input_count])
    upper = _extreme(upper_map, Progression.minimum, facts[lower_map.input_count :])
    return (lower, upper, exactly(step)) if lower and upper else None


@FACTS.model(AffineParallelOp)
def parallel_loop(op: AffineParallelOp, known: Known) -> None:
    def enter() -> None:
        loops = zip(op.induction_vars, op.lower_maps, op.upper_maps, op.steps, strict=True)
        for counter, lower, upper, step in loops:
            state_counter(known, counter, op.operands, partial(_span, lower, upper, step))

    known.inside(op.body, enter)


@FACTS.model(ops.AffineForOp)
def counting_loop(op: ops.AffineForOp, known: Known) -> None:
    span_of = partial(_span, op.lower_bound_map, op.upper_bound_map, op.step)
    state_counting_loop(op, known, (*op.lower_bound_operands, *op.upper_bound_operands), span_of)


@FACTS.model(ops.AffineIfOp)
def conditional(op: ops.AffineIfOp, known: Known) -> None:
    constraints = op.condition.constraints

    def enter(truth: bool) -> None:
        inputs = Inputs(op.condition.dim_count, [known[value] for value in op.set_inputs])
        for expr, is_equality in constraints:
            values = inputs.evaluate(expr)
            if values and truth:
                inputs.require(expr, values.clip(0, 0 if is_equality else values.high))
            elif values and len(constraints) == 1 and not is_equality:
                inputs.require(expr, values.clip(values.low, -1))
        for value, values in zip(op.set_inputs, inputs.values, strict=True):
            known.bound(value, as_index(values))

    regions = (op.then_region, True), (op.else_region, False)
    known.later(
        lambda: known.one_of((each, partial(enter, truth), True) for each, truth in regions)
    )


def _sizes(basis: Sequence[IntFacts]) -> list[Progression]:
    """A size that is not positive is undefined."""
    return [size.signed.clip(1, MAX_SIZE) or exactly(1) for size in basis]


@FACTS.model(ops.AffineDelinearizeIndexOp)
@never_misused
def delinearize(op: ops.AffineDelinearizeIndexOp, known: Known) -> None:
    def digit(axis: int, linear: IntFacts, *basis: IntFacts) -> IntFacts | None:
        sizes = _sizes(basis)
        rest = linear.signed.floor_divided(reduce(Progression.times, sizes[axis:], exactly(1)))
        return as_index(rest.modulo(sizes[axis - 1]) if axis else rest)

    if is_tracked(op.linear_index.type):
        for axis, index in enumerate(op.multi_index):
            known.derive(index, (op.linear_index, *op.inner_basis), partial(digit, axis))


@FACTS.model(ops.AffineLinearizeIndexOp)
@never_misused
def linearize(op: ops.AffineLinearizeIndexOp, known: Known) -> None:
    count = len(op.multi_index)

    def linear(*facts: IntFacts) -> IntFacts:
        total = facts[0].signed
        for index, size in zip(facts[1:count], facts[count:], strict=True):
            total = total.times(size.signed).plus(index.signed)
        return wrapped(INDEX_WIDTH, [total])

    if count and is_tracked(op.linear_index.type):
        known.derive(op.linear_index, (*op.multi_index, *op.inner_basis), linear)
