"""Moves the ops that give the same value in every iteration out of their loop."""

from __future__ import annotations

from dimopt.ir import TERMINATOR, LoopLike, Operation, is_speculatable
from dimopt.rewrite import Listener, Rewriter
from dimopt.rewrite.builder import NO_LISTENER


def hoist_loop_invariants(loop: LoopLike, listener: Listener = NO_LISTENER) -> int:
    """Moves ops from the top level of the loop's regions to just ahead of it. Returns how many."""
    rewriter, moved = Rewriter.before(loop, listener), 0
    for op in [op for region in loop.regions for block in region.blocks for op in block.ops]:
        is_free_to_move = TERMINATOR not in op.traits and not op.parents
        if is_free_to_move and _is_invariant(op, loop) and is_speculatable(op):
            rewriter.move(op)
            moved += 1
    return moved


def hoist_from_all_loops(root: Operation, listener: Listener = NO_LISTENER) -> int:
    """Inner loops go first, so that an op can leave a whole nest."""
    return sum(hoist_loop_invariants(loop, listener) for loop in reversed(root.find(LoopLike)))


def _is_invariant(op: Operation, loop: LoopLike) -> bool:
    return all(value.block.owner is not loop for each in op.walk() for value in each.operands)
