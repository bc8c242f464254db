"""Simplifies `scf.while`. Its first region ends in the condition, and its second is the body."""

from __future__ import annotations

from dimopt.dialects.arith.comparison_patterns import negated_predicate
from dimopt.dialects.arith.ops import CmpIOp
from dimopt.dialects.scf.ops import IfOp, WhileOp
from dimopt.dialects.scf.rebuilding import (
    drop_arguments,
    drop_operands,
    is_defined_outside,
    rebuilt,
    with_fewer_results,
)
from dimopt.dialects.scf.region_patterns import inline_region, only_yields
from dimopt.ir import I1, Value, constant_int
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern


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
    """Drops a value that the condition passes on, if it is unused, repeated or from outside."""
    after = op.after.entry
    dropped: dict[int, Value | None] = {}
    first_with: dict[Value, int] = {}
    for passed, argument, result in zip(
        op.condition_op.args, after.arguments, op.results, strict=True
    ):
        if is_defined_outside(passed, op):
            rewriter.replace_uses(argument, passed)
            dropped[result.index] = passed
        elif not argument.users and not result.users:
            dropped[result.index] = None
        elif (first := first_with.setdefault(passed, result.index)) != result.index:
            rewriter.replace_uses(argument, after.arguments[first])
            dropped[result.index] = op.results[first]
    if not dropped:
        return Miss("each result is needed")
    drop_operands(rewriter, op.condition_op, dropped, offset=1)
    drop_arguments(rewriter, after, dropped)
    with_fewer_results(rewriter, op, op.operands, dropped)
    return DONE


@pattern(WhileOp)
def condition_inside_body(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """In the body the condition is true, and so is a comparison that repeats it."""
    condition, test = op.condition_op.condition, op.condition_op.condition.op
    passed: dict[Value, Value] = dict(
        zip(op.after.entry.arguments, op.condition_op.args, strict=True)
    )
    known = {argument: True for argument, value in passed.items() if value is condition}
    if isinstance(test, CmpIOp):
        outcomes = {test.predicate: True, negated_predicate(test.predicate): False}
        for user in (user for argument in passed for user in argument.users):
            has_same_operands = tuple(passed.get(v, v) for v in user.operands) == test.operands
            if has_same_operands and isinstance(user, CmpIOp) and user.predicate in outcomes:
                known[user.result] = outcomes[user.predicate]
    if not any(value.users for value in known):
        return Miss("the body does not test the condition again")
    for value, holds in known.items():
        rewriter.replace_uses(value, rewriter.constant(holds, I1))
    return DONE


@pattern(WhileOp)
def results_in_argument_order(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """while (a, b) { condition b, a } -> while (a, b) { condition a, b }."""
    arguments, passed = tuple(op.before.entry.arguments), op.condition_op.args
    if passed == arguments or len(passed) != len(arguments) or {*passed} != {*arguments}:
        return Miss("the condition does not pass on the arguments in another order")
    after = op.after.entry
    old = [*after.arguments]
    new = [after.add_argument(argument.type) for argument in arguments]
    for argument, value in zip(old, passed, strict=True):
        rewriter.replace_uses(argument, new[value.index])
    drop_arguments(rewriter, after, range(len(old)))
    rewriter.update(op.condition_op, args=arguments)
    twin = rebuilt(rewriter, op, op.operands, op.operand_types)
    return [twin.results[value.index] for value in passed]


@pattern(WhileOp)
def guarded_step_into_body(op: WhileOp, rewriter: Rewriter) -> Outcome:
    """while { if c { a }; condition c } do { b } -> while { condition c } do { a; b }."""
    end, before, after = op.condition_op, op.before.entry, op.after.entry
    guard = end.previous
    if not (isinstance(guard, IfOp) and guard.condition is end.condition):
        return Miss("no scf.if on the condition comes just before it")
    if not only_yields(guard.else_region):
        return Miss("the scf.if has an else")
    readers = dict.fromkeys(each for top in guard.then_region.entry.ops for each in top.walk())
    # What the moved ops read from the first region must now be passed to the body.
    needed = dict.fromkeys(v for each in readers for v in each.operands)
    extra = [value for value in needed if value.block is before]
    for value in extra:
        rewriter.replace_uses(value, after.add_argument(value.type), readers.__contains__)
    yielded = inline_region(guard.then_region, rewriter.at(after, after.first))
    for argument, value in zip(after.arguments, end.args, strict=False):
        if value.op is guard:
            rewriter.replace_uses(argument, yielded[value.index])
    rewriter.replace(guard, inline_region(guard.else_region, rewriter))
    rewriter.update(end, args=[*end.args, *extra])
    twin = rebuilt(rewriter, op, op.operands, [value.type for value in end.args])
    return twin.results[: len(op.results)]
