"""Simplifies `scf.if`, and merges one with another that is in it or next to it."""

from __future__ import annotations

from functools import partial

from dimopt.dialects.arith.build import select
from dimopt.dialects.arith.matching import complemented
from dimopt.dialects.arith.ops import AndIOp, CmpIOp, OrIOp, XOrIOp
from dimopt.dialects.scf.ops import IfOp, YieldOp
from dimopt.dialects.scf.rebuilding import is_defined_outside, rebuilt
from dimopt.dialects.scf.region_patterns import drop_results, inline_region, only_yields, yields_of
from dimopt.ir import I1, Block, FunctionLike, Operation, Region, Value, constant_int
from dimopt.ir.dominance import ancestor_in
from dimopt.ir.queries import holds_more_than
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

# Each `scf.if` looks at the users of its condition, which many of them may share.
_MOST_USERS = 64
# Each merge visits all that is merged so far, so a long row is merged in pieces.
_MOST_MERGED = 256
# How far back a condition is followed to show that it is not poison.
_MOST_DEPTH = 4


@pattern(IfOp)
def negated_condition(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if !c { a } else { b } -> if c { b } else { a }."""
    plain = complemented(op.condition)
    if not (plain and op.else_region.blocks):
        return Miss("the condition is not negated, or there is no else")
    rewriter.set_regions(op, op.regions[::-1])
    rewriter.update(op, condition=plain)
    return DONE


def _yielded(region: Region) -> tuple[Value, ...]:
    return region.entry.terminator.operands if region.blocks else ()


def _is_never_poison(value: Value, depth: int = _MOST_DEPTH) -> bool:
    """Whether comparisons and logic make it from constants and a public function's inputs."""
    op = value.op
    if op is None:
        function = value.owner
        is_public = isinstance(function, FunctionLike) and function.is_public
        return is_public and value.block is function.regions[0].entry
    if isinstance(op, CmpIOp | AndIOp | OrIOp | XOrIOp):
        return depth > 0 and all(_is_never_poison(each, depth - 1) for each in op.operands)
    return constant_int(value) is not None


@pattern(IfOp)
def nested_conditions(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if a { if b { x } } -> if a & b { x }."""
    inner = op.then_region.entry.first
    if not (isinstance(inner, IfOp) and inner.next is op.then_region.entry.last):
        return Miss("its first branch is not just another scf.if")
    if not (only_yields(op.else_region) and only_yields(inner.else_region)):
        return Miss("an else does something")
    pairs = [*zip(_yielded(op.then_region), _yielded(op.else_region), strict=True)]
    if any(a.op is inner and _yielded(inner.else_region)[a.index] is not b for a, b in pairs):
        return Miss("the two yield different values when they fail")
    if not _is_never_poison(inner.condition):
        return Miss("the inner condition may be poison where the outer one fails")
    outer = op.condition
    rewriter.update(op, condition=rewriter.value(AndIOp([outer, inner.condition], [I1])))
    for result, (a, b) in zip(op.results, pairs, strict=True):
        if a.op is not inner:
            rewriter.replace_uses(result, select(rewriter, outer, a, b))
    rewriter.replace(inner, inline_region(inner.then_region, rewriter.at(inner.block, inner)))
    return DONE


def _is_inside(region: Region, op: Operation) -> bool:
    return ancestor_in(region, op) is not None


def _paired_regions(first: IfOp, second: IfOp) -> tuple[Region, ...] | None:
    """The regions of `second`, in the order in which they run with those of `first`."""
    a, b = first.condition, second.condition
    if a is b:
        return second.regions
    return second.regions[::-1] if complemented(a) is b or complemented(b) is a else None


@pattern(IfOp)
def neighbours_on_one_condition(op: IfOp, rewriter: Rewriter) -> Outcome:
    """if c { a }; if c { b } -> if c { a; b }, and with !c, if c { a } else { b }."""
    first = op.previous
    if not isinstance(first, IfOp) or (later := _paired_regions(first, op)) is None:
        return Miss("the op before it is not an scf.if on the same condition")
    if holds_more_than(first, _MOST_MERGED):
        return Miss("the scf.if before it is too large to grow")
    for region, addition in zip(first.regions, later, strict=True):
        if not addition.blocks:
            continue
        if not region.blocks:
            region.append(Block())
            rewriter.at(region.entry).insert(YieldOp())
        end = region.entry.terminator
        for result, value in zip(first.results, end.operands, strict=True):
            rewriter.replace_uses(result, value, partial(_is_inside, addition))
        added = inline_region(addition, rewriter.at(region.entry, end))
        rewriter.set_operands(end, [*end.operands, *added])
    both = rebuilt(rewriter, first, first.operands, [*first.result_types, *op.result_types])
    rewriter.replace(op, both.results[len(first.results) :])
    rewriter.replace(first, both.results[: len(first.results)])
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
        known = rewriter.constant(_is_inside(op.then_region, user), I1)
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
            dropped[result.index] = select(rewriter, op.condition, *choices)
    return drop_results(op, dropped, rewriter)
