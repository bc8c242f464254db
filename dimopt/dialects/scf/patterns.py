"""Simplifies switches and `scf.execute_region`, and imports the other scf patterns."""

from __future__ import annotations

from dimopt.dialects.scf import loop_patterns
from dimopt.dialects.scf.ops import ExecuteRegionOp, IfOp, IndexSwitchOp
from dimopt.dialects.scf.region_patterns import inline_region, yields_of
from dimopt.ir import FunctionLike, constant_int
from dimopt.ir.interfaces import defer_models
from dimopt.ir.registry import op_class
from dimopt.rewrite import Miss, Outcome, Rewriter, pattern

__all__ = ["loop_patterns"]

defer_models(
    __name__,
    forall_patterns="scf.forall",
    if_patterns="scf.if",
    parallel_patterns="scf.parallel",
    while_patterns="scf.while",
)


@pattern(IfOp, IndexSwitchOp, benefit=2)
def constant_condition(op: IfOp | IndexSwitchOp, rewriter: Rewriter) -> Outcome:
    """if true { a } else { b } -> a, and a switch on a constant is the region that it picks."""
    if constant_int(op.operands[0]) is None:
        return Miss("it does not branch on a constant")
    return inline_region(op.regions_entered(constant_int)[0], rewriter)


@pattern(ExecuteRegionOp)
def straight_region(op: ExecuteRegionOp, rewriter: Rewriter) -> Outcome:
    """execute_region { a } -> a."""
    if op.no_inline or len(op.body.blocks) > 1 or not yields_of(op):
        return Miss("it branches, or may not be inlined")
    return inline_region(op.body, rewriter)


@pattern(ExecuteRegionOp)
def branching_region(op: ExecuteRegionOp, rewriter: Rewriter) -> Outcome:
    """execute_region { blocks } -> blocks, where the region around it may have several."""
    if op.no_inline or not isinstance(op.parent_op, FunctionLike | ExecuteRegionOp):
        return Miss("it may not be inlined, or the region around it has one block")
    head, exits, blocks = op.block, yields_of(op), op.body.take().blocks
    rest, branch = rewriter.split_block(op, blocks), op_class("cf.br")
    rewriter.at(head).insert(branch(successors=blocks[:1]))
    for terminator in exits:
        rewriter.at(terminator.block).insert(branch(terminator.operands, successors=[rest]))
        rewriter.erase(terminator)
    return [rest.add_argument(result.type, op.location) for result in op.results]
