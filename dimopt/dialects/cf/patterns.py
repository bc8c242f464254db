"""Simplifies branches and assertions. The work on a whole region is in `graph.py`."""

from __future__ import annotations

from dimopt.dialects.cf.graph import BRANCHES, Graph, side_taken
from dimopt.dialects.cf.ops import AssertOp, BranchOp
from dimopt.ir import BranchLike, constant_int
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern


@pattern(AssertOp)
def assertion_of_true(op: AssertOp, rewriter: Rewriter) -> Outcome:
    """assert true -> nothing."""
    return () if constant_int(op.arg) else Miss("the condition is not true")


@pattern(*BRANCHES)
def simpler_control_flow(op: BranchLike, rewriter: Rewriter) -> Outcome:
    """Takes constant branches, skips and merges blocks, and drops needless block arguments."""
    region = op.block.parent
    assert region
    # Blocks do not list their predecessors, so one branch does the work for its whole region.
    ends = (block.terminator for block in region.blocks)
    is_first = op is next(end for end in ends if isinstance(end, BRANCHES))
    if is_first and Graph(region, rewriter).simplify():
        return DONE
    if (side := side_taken(op)) is not None:
        return BranchOp(op.successor_operands(side), successors=[op.successors[side]])
    return Miss("the blocks are as simple as they can be")
