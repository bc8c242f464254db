"""Simplifies conditionals and `scf.while` here, and counting loops in the siblings."""

from __future__ import annotations

from dimopt.dialects.arith.ops import SelectOp, XOrIOp
from dimopt.dialects.scf import forall_patterns, loop_patterns
from dimopt.dialects.scf.ops import ExecuteRegionOp, IfOp, IndexSwitchOp, WhileOp
from dimopt.dialects.scf.region_patterns import drop_results, inline_region, yields_of
from dimopt.dialects.scf.reshaping import (
    drop_arguments,
    drop_operands,
    is_defined_outside,
    with_fewer_results,
)
from dimopt.ir import I1, Value, constant_int
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

__all__ = ["forall_patterns", "loop_patterns"]

# Each `scf.if` looks at the users of its condition, which many of them may share.
_MOST_USERS = 64


@pattern(IfOp)
def constant_condition(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if true { a } else { b } -> a."""
    holds = constant_int(op.condition)
    if holds is None:
        return Miss("the condition is not a constant")
    return inline_region(op.then_region if holds else op.else_region, rewriter)


@pattern(IndexSwitchOp)
def constant_case(op: IndexSwitchOp, rewriter: Rewriter) -> Outcome:
    """A switch on a constant is the region that it picks."""
    case = constant_int(op.arg)
    if case is None:
        return Miss("the argument is not a constant")
    regions = dict(zip(op.cases, op.case_regions, strict=True))
    return inline_region(regions.get(case, op.default_region), rewriter)


@pattern(ExecuteRegionOp)
def straight_region(op: ExecuteRegionOp, rewriter: Rewriter) -> Outcome:
    """execute_region { a } -> a."""
    if op.no_inline or len(op.body.blocks) > 1 or not yields_of(op):
        return Miss("it branches, or may not be inlined")
    return inline_region(op.body, rewriter)


@pattern(IfOp)
def negated_condition(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if !c { a } else { b } -> if c { b } else { a }."""
    negation = op.condition.op
    if not (op.else_region.blocks and isinstance(negation, XOrIOp) and constant_int(negation.rhs)):
        return Miss("the condition is not negated, or there is no else")
    rewriter.set_regions(op, op.regions[::-1])
    rewriter.update(op, condition=negation.lhs)
    return DONE


@pattern(IfOp)
def condition_inside_branch(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if c { use(c) } else { use(c) } -> if c { use(true) } else { use(false) }."""
    condition = op.condition
    users = [*condition.users] if len(condition.users) <= _MOST_USERS else []
    inside = [user for user in users if user is not op and op.contains(user)]
    if not inside:
        return Miss("the branches do not use the condition")
    rewriter.listener.changed(op)
    for user in inside:
        outermost = next(each for each in (user, *user.ancestors()) if each.parent_op is op)
        known = rewriter.constant(outermost.block is op.then_region.entry, I1)
        rewriter.set_operands(
            user, [known if each is condition else each for each in user.operands]
        )
    return DONE


@pattern(IfOp)
def choice_of_outer_values(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if c { yield a } else { yield b } -> select(c, a, b), where neither is made inside."""
    dropped: dict[int, Value | None] = {}
    for result in op.results:
        choices = [terminator.operands[result.index] for terminator in yields_of(op)]
        if all(is_defined_outside(value, op) for value in choices):
            dropped[result.index] = rewriter.value(
                SelectOp([op.condition, *choices], [result.type])
            )
    return drop_results(op, dropped, rewriter)


@pattern(WhileOp)
def while_false(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """A loop whose condition fails at once is its first region."""
    if constant_int(op.condition_op.condition) != 0:
        return Miss("the condition is not false")
    return rewriter.inline(op.before.entry, op.inits)[1:]


@pattern(WhileOp)
def needless_while_operands(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """Drops an argument of the first region that is unused or never changes."""
    before, after, passed = op.before.entry, op.after.entry, op.condition_op.args
    dropped: set[int] = set()
    for init, argument, yielded in zip(
        op.inits, before.arguments, after.terminator.operands, strict=True
    ):
        origin = passed[yielded.index] if not yielded.op and yielded.block is after else yielded
        if not argument.users or origin is argument or origin is init:
            rewriter.replace_uses(argument, init)
            dropped.add(argument.index)
    if not dropped:
        return Miss("each argument is needed")
    drop_operands(rewriter, after.terminator, dropped)
    drop_arguments(rewriter, before, dropped)
    drop_operands(rewriter, op, dropped)
    return DONE


@pattern(WhileOp)
def needless_while_results(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """Drops a value that the condition passes on, if it is unused or comes from outside."""
    after = op.after.entry
    dropped: dict[int, Value | None] = {}
    for passed, argument, result in zip(
        op.condition_op.args, after.arguments, op.results, strict=True
    ):
        if is_defined_outside(passed, op):
            rewriter.replace_uses(argument, passed)
            dropped[result.index] = passed
        elif not argument.users and not result.users:
            dropped[result.index] = None
    if not dropped:
        return Miss("each result is needed")
    drop_operands(rewriter, op.condition_op, dropped, offset=1)
    drop_arguments(rewriter, after, dropped)
    with_fewer_results(rewriter, op, op.operands, dropped)
    return DONE
