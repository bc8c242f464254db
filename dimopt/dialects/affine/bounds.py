"""Linear relations for affine maps, loops, conditions and mixed-radix indices."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.bounds import Constraints, Quantity, on_entry
from dimopt.analysis.bounds.control import CountedLoop, merge
from dimopt.dialects.affine.ops import (
    AffineApplyOp,
    AffineDelinearizeIndexOp,
    AffineForOp,
    AffineIfOp,
    AffineLinearizeIndexOp,
    AffineMaxOp,
    AffineMinOp,
    MapOp,
)
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.ir import Block, LoopLike, OpFoldResult
from dimopt.ir.interfaces import BOUNDS
from dimopt.ir.linear import Linear


@BOUNDS.model(AffineApplyOp, AffineMinOp, AffineMaxOp)
def map_result(op: MapOp, it: Quantity, known: Constraints) -> None:
    if arms := known.apply(op.map, op.operands):
        known.define(known.maximum(arms) if isinstance(op, AffineMaxOp) else known.minimum(arms))


@BOUNDS.model(AffineForOp)
def loop_value(op: AffineForOp, it: Quantity, known: Constraints) -> None:
    lower = known.maximum(known.apply(op.lower_bound_map, op.lower_bound_operands))
    upper = known.minimum(known.apply(op.upper_bound_map, op.upper_bound_operands))
    CountedLoop(known, lower, upper, known[op.step]).carry(op.body_block, op.initial_values)


@BOUNDS.model(AffineParallelOp)
def parallel_counter(op: AffineParallelOp, it: Quantity, known: Constraints) -> None:
    if it.value.op is None:
        loop = it.value.index
        lower = known.maximum(known.apply(op.lower_maps[loop], op.lower_operands))
        upper = known.minimum(known.apply(op.upper_maps[loop], op.upper_operands))
        CountedLoop(known, lower, upper, known[op.steps[loop]]).count(it.value)


@on_entry(AffineForOp, AffineParallelOp)
def inside_loop(op: LoopLike, block: Block, known: Constraints) -> None:
    known.mention(*(known[counter] for counter in op.induction_vars))


@BOUNDS.model(AffineIfOp)
def conditional_result(op: AffineIfOp, it: Quantity, known: Constraints) -> None:
    merge(known, op.regions)


@on_entry(AffineIfOp)
def inside_arm(op: AffineIfOp, block: Block, known: Constraints) -> None:
    state = known.add if block.parent is op.then_region else known.deny
    state(*known.members(op.condition, op.operands))


def _span(known: Constraints, sizes: Sequence[OpFoldResult]) -> Linear:
    return known.product(*(known[size] for size in sizes))


@BOUNDS.model(AffineDelinearizeIndexOp)
def digit(op: AffineDelinearizeIndexOp, it: Quantity, known: Constraints) -> None:
    """(x mod the span of this axis) floordiv its stride. The outermost axis takes no remainder."""
    if it.axis is not None:
        return
    position, sizes, whole = it.value.index, op.inner_basis, known[op.linear_index]
    if position:
        whole = known.divmod(whole, _span(known, sizes[position - 1 :]))[1]
        known.add(known.this >= 0)
    known.define(known.floordiv(whole, _span(known, sizes[position:])))
    if position or op.has_outer_bound:
        known.add(known.this < known[sizes[position - 1] if position else op.basis[0]])


@BOUNDS.model(AffineLinearizeIndexOp)
def sum_of_digits(op: AffineLinearizeIndexOp, it: Quantity, known: Constraints) -> None:
    """With `disjoint`, each digit is below its size, and each but the first is at least 0."""
    if it.axis is not None:
        return
    total, sizes = Linear.of(0), op.inner_basis
    for position, index in reversed([*enumerate(op.multi_index)]):
        total += known.product(known[index], _span(known, sizes[position:]))
    known.define(total)
    if op.disjoint:
        for index, size in zip(reversed(op.multi_index), reversed(op.basis), strict=False):
            known.add(known[index] < known[size], known[size] >= 0)
        known.add(*(known[index] >= 0 for index in op.multi_index[1:]))
        if op.has_outer_bound:
            known.add(known.this < _span(known, op.basis))
